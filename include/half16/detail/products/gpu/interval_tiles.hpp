// A second try, in the floats of interval_sums.hpp, at the tiles that the residues leave largely open. It is for cards
// whose double is slow.
#pragma once

#include "float_tile_sums.hpp"
#include "interval_sums.hpp"
#include "residue_rounding.hpp"

namespace h16::detail::gpu_product {

// Redoing more outputs than these takes longer than their tile's intervals: a redo takes 6 instructions in double for
// each term, and the intervals 3 in float, or 9 if they are anchored.
template <class R>
inline constexpr uint32 most_before_intervals = is_same<R, float> ? 24 : 8;

// A lane has four by four outputs.
inline constexpr unsigned square_side = cols_per_lane;

// The sums are touched once a group, so they need not stay in registers.
template <bool BIsTransposed, class Sum, class H, class R>
__device__ void add_square(Sum (&sums)[square_side * square_side], const product<H, R>& p, size_t row, size_t col) {
  constexpr int side = square_side;
  constexpr int run_length = flat_tile::run_length;
  const row_reader<H, side, run_length> a(p.a, row);
  const weight_reader<BIsTransposed, H, run_length> b(BIsTransposed ? p.b.transposed() : p.b, col);
  const bool is_aligned = a.is_aligned() && b.is_aligned();
  const auto depth = unsigned(p.depth());
  const unsigned group_length = ::max(1U << top_bit(depth) / 2, unsigned{run_length});
#pragma unroll 1
  for (unsigned start = 0; start < depth;) {
    Sum group[side * side];
#pragma unroll
    for (int n = 0; n < side * side; ++n) group[n] = sums[n].next_group();
#pragma unroll 1
    for (const unsigned end = ::min(start + group_length, depth); start < end; start += run_length) {
      for_each_term_of_run<H, run_length>(a, b, is_aligned, start, depth, [&](auto of_a, auto of_b) {
#pragma unroll
        for (int n = 0; n < side * side; ++n) group[n].add_product(of_a(n / side), of_b(n % side));
      });
    }
#pragma unroll
    for (int n = 0; n < side * side; ++n) sums[n].add(group[n]);
  }
}

// A warp takes a square_tile, half of its rows at a time. Four neighbouring lanes have the same four columns. Each lane
// passes the open rows of the column that has its own number, and gets those that stay open.
template <class Sum, bool BIsTransposed, class H, class R>
__device__ uint32 round_in_squares(const product<H, R>& p, open_outputs::place corner, uint32 open_rows) {
  constexpr unsigned side = square_side;
  const unsigned lane = threadIdx.x % warp_size;
  const size_t col = corner.left + size_t{lane / side} * side;
#pragma unroll 1
  for (unsigned half = 0; half < square_tile::rows; half += side * side) {
    if (::__all_sync(whole_warp, (open_rows >> half & 0xFFFF) == 0) != 0) continue;
    const unsigned first = half + lane % side * side;
    Sum sums[side * side];
    if constexpr (!is_same<Sum, interval_sum>) {
      size_bound sizes[side * side];
      add_square<BIsTransposed>(sizes, p, corner.top + first, col);
#pragma unroll
      for (unsigned n = 0; n < side * side; ++n) sums[n] = Sum::above(sizes[n]);
    }
    add_square<BIsTransposed>(sums, p, corner.top + first, col);
#pragma unroll 1
    for (unsigned i = 0; i < side; ++i) {
      const uint32 wanted = ::__shfl_sync(whole_warp, open_rows, int(i), side);
      uint32 decided = 0;
#pragma unroll 1
      for (unsigned r = 0; r < side; ++r) {
        const size_t row = corner.top + first + r;
        if ((wanted >> (first + r) & 1) != 0 &&
            round_interval(&p.out(row, col + i), sums[r * side + i], p.bias.block(row, col + i, 1, 1).data)) {
          decided |= 1U << (first + r);
        }
      }
      decided |= ::__shfl_xor_sync(whole_warp, decided, 1);
      decided |= ::__shfl_xor_sync(whole_warp, decided, 2);
      if (lane % side == i) open_rows &= ~decided;
    }
  }
  return open_rows;
}

// A warp takes a tile that round_integer_sums has passed on. Plain intervals are too wide for a float, so there they
// serve only to decide infinities and NaN. One block alone would have too few warps to hide the wait for memory.
template <bool BIsTransposed, class H, class R>
static __global__ __launch_bounds__(threads_per_block, 2) void round_intervals(product<H, R> p, integer_sums panel,
                                                                               open_outputs open) {
  const size_t tile = thread_in_grid() / warp_size;
  const open_outputs::place corner = open.corner(tile);
  if (corner.top >= p.out.rows || open.counts.of_tiles[tile] <= open.most_before_intervals) return;

  uint32 open_rows = open.rows_of_cols[thread_in_grid()];
  const unsigned lane = threadIdx.x % warp_size;
  const bool has_finite_lines = panel.rows[at_most_last(corner.top + lane, p.out.rows)].is_finite() &&
                                panel.cols[at_most_last(corner.left + lane, p.out.cols)].is_finite();
  if (!is_same<R, float> || ::__all_sync(whole_warp, has_finite_lines) == 0) {
    open_rows = round_in_squares<interval_sum, BIsTransposed>(p, corner, open_rows);
  }
  ::__syncwarp();  // Every lane has read the old count.
  uint32 count = open.note_count(tile, open_rows);
  if constexpr (is_same<R, float>) {
    if (count > open.most_before_intervals) {
      open_rows = round_in_squares<anchored_interval<format_of<H>>, BIsTransposed>(p, corner, open_rows);
      count = open.note_count(tile, open_rows);
    }
  }
  if (count <= open_counts::most_for_redo) redo_open_outputs(p, corner.top, corner.left, open_rows);
}

}  // namespace h16::detail::gpu_product
