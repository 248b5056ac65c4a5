// One warp's sums for a tile of the output, in double, and the sizes of the factors that went into them.
#pragma once

#include "../product.hpp"
#include "double_mma.hpp"
#include "factor_readers.hpp"

namespace h16::detail::gpu_product {

// LanesAlong neighbouring lanes read the same lines, each at its own terms. A tile of one row is added up lane by lane,
// and a taller one by multiply_add_in_warp.
template <unsigned Rows, unsigned LanesAlong>
struct tile_shape {
  static constexpr unsigned rows = Rows;
  static constexpr unsigned cols = warp_size / LanesAlong * cols_per_lane;
  static constexpr unsigned lanes_along = LanesAlong;
  static constexpr int run_length = Rows > 8 ? 4 : 8;        // Longer runs would not fit the registers.
  static constexpr unsigned step = LanesAlong * run_length;  // the terms of each sum that a warp takes at a time
  static constexpr unsigned rows_in_group = Rows == 1 ? 1 : 8;
  static constexpr unsigned groups = Rows / rows_in_group;
#if HALF16_DEVICE
  static constexpr bool takes_float_first = Rows <= 8 && !has_fast_double(__CUDA_ARCH__);
#else
  static constexpr bool takes_float_first = false;
#endif
  // As many as have room on a multiprocessor without spilling registers in the main loop.
  HALF16_FUNCTION static constexpr int resident_blocks([[maybe_unused]] size_t element_bytes) {
#if HALF16_DEVICE && __CUDA_ARCH__ >= 900
    if (Rows == 1 && !takes_float_first && element_bytes == 2) return 3;
#endif
    return Rows > 8 ? 1 : 2;
  }
};

using square_tile = tile_shape<32, 4>;
using flat_tile = tile_shape<8, 4>;
using one_row_tile = tile_shape<1, 4>;
using four_output_tile = tile_shape<1, warp_size>;

// Where a warp works. `slices` neighbouring warps have the same tile, and take turns at its steps.
struct tile_place {
  size_t item;  // in the batch
  size_t row;
  size_t col;
  unsigned slice;
  unsigned slices;
};

// How many outputs of each square_tile the residues have left open, row by row.
struct open_counts {
  // Redoing more than these takes about as long as the whole tile in double.
  static constexpr uint32 most_for_redo = 64;

  // Without counts, every tile does.
  [[nodiscard]] __device__ bool needs_double(const tile_place& place) const {
    return of_tiles == nullptr ||
           of_tiles[place.row / square_tile::rows * across + place.col / square_tile::cols] > most_for_redo;
  }

  uint32* of_tiles = nullptr;
  size_t across = 0;
};

template <bool BIsTransposed, class H, int Length>
using weight_reader = conditional<BIsTransposed, row_reader<H, cols_per_lane, Length>, column_reader<H, Length>>;

// With OfSizes, the sums are of the products' sizes.
template <class Tile, class H, bool OfSizes = false>
class tile_sums {
  using summary = factor_summary<H>;
  static constexpr int run_length = Tile::run_length;
  // Sizes are rarely needed, and so is double behind float first. These keep to the shortest code.
  static constexpr bool is_rare = OfSizes || Tile::takes_float_first;

 public:
  __device__ tile_sums() {
#pragma unroll
    for (unsigned n = 0; n < Tile::groups * cols_per_lane; ++n) {
      const unsigned r = n / cols_per_lane;
      const unsigned i = n % cols_per_lane;
      sums_[r][i][0] = sums_[r][i][1] = minus_zero_double();
      row_squares_[r] = col_squares_[i] = summary::empty();
    }
  }

  template <bool BIsTransposed, class R>
  __device__ void add_products(const product<H, R>& p, const tile_place& place) {
    using b_reader = weight_reader<BIsTransposed, H, run_length>;
    const row_reader<H, Tile::groups, run_length> a(p.a, place.row + (Tile::rows == 1 ? 0 : across()),
                                                    Tile::rows_in_group);
    const b_reader b(BIsTransposed ? p.b.transposed() : p.b, place.col + size_t{across()} * cols_per_lane);
    const unsigned stride = place.slices * Tile::step;
    const unsigned first = place.slice * Tile::step;
    const bool is_aligned = !is_rare && ::__all_sync(whole_warp, a.is_aligned() && b.is_aligned()) != 0;
    const size_t in_whole_steps = is_aligned ? p.depth() / Tile::step * Tile::step : 0;
    // The rest comes first, which frees its registers for the main loop.
    for (size_t start = in_whole_steps + first; start < p.depth(); start += stride) {
      add_any_step<format_of<H>>(a, b, start, p.depth());
    }
    if constexpr (!is_rare) {
      if (first < in_whole_steps) add_whole_steps(a, b, first, stride, in_whole_steps);
    }
  }

  // The most additions that a term passes through in one slice. PTX defines an mma on doubles as fused multiply-adds,
  // each rounded to nearest, so one of four terms counts as four.
  __device__ static size_t additions(size_t depth, unsigned slices) {
    const size_t steps = (depth / Tile::step >> top_bit(slices)) + 2;
    return Tile::rows == 1 ? steps * run_length + top_bit(Tile::lanes_along) : steps * Tile::step;
  }

  // Whether this lane's factors have any.
  [[nodiscard]] __device__ bool has_minus_signs() const { return signs_ < 0; }

  // The whole warp calls these two.
  __device__ void store_sizes(summary (&of_rows)[Tile::rows], summary (&of_cols)[Tile::cols]) const {
#pragma unroll
    for (unsigned r = 0; r < Tile::groups; ++r) {
      const summary whole = row_squares_[r].of_lanes(Tile::lanes_along);
      if (along() == 0 && across() < Tile::rows) of_rows[r * Tile::rows_in_group + across()] = whole;
    }
#pragma unroll
    for (unsigned i = 0; i < cols_per_lane; ++i) {
      const summary whole = col_squares_[i].of_lanes(Tile::lanes_along);
      if (along() == 0) of_cols[across() * cols_per_lane + i] = whole;
    }
  }

  __device__ void store_group(unsigned group, double (&to)[Tile::rows_in_group][Tile::cols]) const {
#pragma unroll
    for (unsigned n = 0; n < Tile::groups * cols_per_lane; ++n) {
      const unsigned i = n % cols_per_lane;
      const unsigned col = across() * cols_per_lane + i;
      if constexpr (Tile::rows == 1) {
        const double whole = total_of_lanes(sums_[0][i][0], Tile::lanes_along);
        if (along() == 0) to[0][col] = whole;
      } else if (n / cols_per_lane == group) {  // An index that is not constant would move the sums to memory.
        to[2 * along()][col] = sums_[n / cols_per_lane][i][0];
        to[2 * along() + 1][col] = sums_[n / cols_per_lane][i][1];
      }
    }
  }

 private:
  __device__ static unsigned along() { return threadIdx.x % Tile::lanes_along; }
  __device__ static unsigned across() { return threadIdx.x % warp_size / Tile::lanes_along; }

  // At least one.
  template <class A, class B>
  __device__ void add_whole_steps(const A& a, const B& b, size_t start, unsigned stride, size_t end) {
    struct runs {
      typename A::run of_a;
      typename B::run of_b;
    };
    const auto read = [&] {
      const size_t k = start + size_t{along()} * run_length;
      return runs{a.read_run(k), b.read_run(k)};
    };
    // A lone block has too few warps to hide the wait for memory, so they read one step while they multiply another.
    constexpr bool reads_ahead = Tile::resident_blocks(sizeof(H)) == 1;
    runs next = reads_ahead ? read() : runs{};
#pragma unroll 1
    do {
      const runs now = reads_ahead ? next : read();
      start += stride;
      if (reads_ahead && start < end) next = read();
#pragma unroll
      for (int k = 0; k < run_length; ++k) {
        add_term([&](int line) { return now.of_a(line, k); }, [&](int line) { return now.of_b(line, k); });
      }
    } while (start < end);
  }

  // Element by element. Past the depth the products are -0, which changes no sum.
  template <class Format, class A, class B>
  __device__ void add_any_step(const A& a, const B& b, size_t start, size_t depth) {
#pragma unroll(is_rare ? 1 : 4)
    for (unsigned i = 0; i < run_length; ++i) {
      const size_t k = start + along() + size_t{i} * Tile::lanes_along;
      const auto term = [&](const auto& lines, int line, uint32 padding) {
        const uint32 bits =
            read_bits(lines.address(line, at_most_last(k, depth))) & (OfSizes ? Format::magnitude : ~0U);
        return word_as_double<Format>(k < depth ? bits : padding, 0);
      };
      const int signs_before = signs_;
      add_term([&](int line) { return term(a, line, 0); }, [&](int line) { return term(b, line, Format::sign); });
      if (k >= depth) signs_ = signs_before;
    }
  }

  template <class A, class B>
  __device__ void add_term(A of_a, B of_b) {
    double of_rows[Tile::groups];
    double of_cols[cols_per_lane];
#pragma unroll
    for (int r = 0; r < int{Tile::groups}; ++r) include(row_squares_[r], of_rows[r] = of_a(r));
#pragma unroll
    for (int i = 0; i < cols_per_lane; ++i) include(col_squares_[i], of_cols[i] = of_b(i));
    if constexpr (Tile::rows == 1) {
#pragma unroll
      for (int i = 0; i < cols_per_lane; ++i) sums_[0][i][0] = ::__fma_rn(of_rows[0], of_cols[i], sums_[0][i][0]);
    } else {
      multiply_add_in_warp<H>(sums_, of_rows, of_cols);
    }
  }

  __device__ void include(summary& squares, double factor) {
    squares.include_square(factor);
    signs_ |= ::__double2hiint(factor);
  }

  double sums_[Tile::groups][cols_per_lane][2];
  summary row_squares_[Tile::groups];
  summary col_squares_[cols_per_lane];
  int signs_ = 0;
};

}  // namespace h16::detail::gpu_product
