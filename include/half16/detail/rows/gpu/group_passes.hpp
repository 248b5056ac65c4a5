// The passes of a block, or of lanes of a warp, over a row or a part of one, tile by tile.
#pragma once

#include "late_passes.hpp"

namespace h16::detail {

// A term is added within its fragment, and then along a thread's tiles and a row's parts, which together take at most
// tiles + 1 additions. After each of those two, it goes up a tree of the group's threads, which has so many levels.
// The 12 additions of row_teams are fewer than two such trees have.
template <class Layout>
HALF16_INLINE row_length length_of_tiled_row(size_t n, size_t tiles, size_t levels) {
  return {n, Layout::elements + (tiles + 1) + 2 * levels};
}

template <class Op, class Group = whole_block, class Layout = tile_layout<Op>,
          memory_space Space = memory_space::global>
class group_passes {
 public:
  __device__ group_passes(const Group& group, const Op& op, const row_length& length, const row_for<Op>& row,
                          row_part part = {})
      : group_(group), op_(op), length_(length), row_(row), part_(part) {}

  // Takes a whole row through every pass. It ends in a barrier.
  __device__ HALF16_ALWAYS void write_row() const {
    typename Op::extent of_row;
    if constexpr (Op::sums_need_extent) of_row = extent();
    const prepared_row<Op>& rough = prepare(own_totals(of_row));
    const prepared_row<Op>& prepared = with_exact_mean(rough, [&] { return exact_sum_of_thread(); });
    if (write_if_decided(row_, [&](bool writes) { return work_out(prepared, writes); })) return;
    late_passes<Op>(group_, op_, length_, prepared.totals, row_).write_row(group_);
  }

  [[nodiscard]] __device__ typename Op::extent extent() const {
    typename Op::extent own;
    each_tile([&](row_tile<Op, Layout>& tile) { tile.add_extent(own); });
    return group_.total(own);
  }

  // Of this thread's fragments. If the sums need no extent, it is found on the way.
  [[nodiscard]] __device__ row_totals<Op> own_totals(typename Op::extent of_row) const {
    const fragment_summer<Op> summer(op_, of_row);
    row_totals<Op> own{{}, of_row};
    each_tile([&](row_tile<Op, Layout>& tile) {
      if constexpr (!Op::sums_need_extent) tile.add_extent(own.extent);
      tile.add_sums(summer, own.sums);
    });
    return own;
  }

  // Each thread passes some of the row's totals.
  __device__ decltype(auto) prepare(const row_totals<Op>& own) const {
    return group_.make_from_total(own, [&](const row_totals<Op>& totals) {
      return prepared_row<Op>{totals, totals.template make<typename Op::row>(op_, length_)};
    });
  }

  [[nodiscard]] __device__ exact_row_sum<Op> exact_sum_of_thread() const {
    return own_exact_sum({group_.rank, group_.size}, row_, part_);
  }

  // `rough` itself, unless it needs_exact_mean. Then own_sum() gives each thread some of the exact sum.
  template <class OwnSum>
  __device__ decltype(auto) with_exact_mean(const prepared_row<Op>& rough, [[maybe_unused]] OwnSum own_sum) const {
    if constexpr (has_mean<Op>) {
      const auto make = [&](const exact_row_sum<Op>& sum) {
        return prepared_row<Op>{rough.totals, row_from_exact_sum(op_, length_, rough.totals, sum)};
      };
      return rough.row.needs_exact_mean() ? group_.make_from_total(own_sum(), make) : rough;
    } else {
      return rough;
    }
  }

  // Returns false if some result needs a late stage.
  [[nodiscard]] __device__ bool work_out(const prepared_row<Op>& prepared, bool writes) const {
    const fragment_summer<Op> summer(op_, prepared.totals.extent);
    bool is_decided = true;
    each_tile([&](row_tile<Op, Layout>& tile) {
      partial_sums_of<Op> unused;
      if constexpr (Op::saves_terms) tile.add_sums(summer, unused);
      is_decided = tile.work_out(op_, length_, prepared) && is_decided;
      if (writes) tile.template store<Space>();
    });
    return group_.all(is_decided);
  }

 private:
  template <class Work>
  __device__ void each_tile(Work work) const {
    for_each_tile<Layout>(group_, row_.in, row_.n, part_, [&](const Layout& layout) {
      row_tile<Op, Layout> tile(row_, layout);
      work(tile);
    });
  }

  Group group_;
  const Op& op_;
  const row_length& length_;
  row_for<Op> row_;
  row_part part_;
};

}  // namespace h16::detail
