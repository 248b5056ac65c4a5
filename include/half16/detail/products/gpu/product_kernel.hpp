// The kernel of linear and matmul: each warp adds up a tile or a slice of one, and then the block rounds its outputs.
#pragma once

#include "tile_sums.hpp"
#include "warp_redo.hpp"

namespace h16::detail::gpu_product {

inline constexpr unsigned warps_per_product_block = threads_per_block / warp_size;

// Tiles are numbered down bands of four, so that those of a block share rows and columns in the L1 cache.
template <class Tile>
struct tile_grid {
  HALF16_FUNCTION tile_grid(size_t rows, size_t cols)
      : down((rows + Tile::rows - 1) / Tile::rows), across((cols + Tile::cols - 1) / Tile::cols) {}

  [[nodiscard]] HALF16_FUNCTION size_t size() const { return down * across; }

  // A warp past the last tile gets a row past the last.
  __device__ tile_place place(size_t warp, unsigned slices) const {
    const size_t tile = warp >> top_bit(slices);
    const unsigned slice = unsigned(warp) & (slices - 1);
    if (tile >= size()) return {down * Tile::rows, 0, slice, slices};
    const size_t top = tile / (4 * across) * 4;
    const size_t height = down - top < 4 ? down - top : 4;
    const size_t in_band = tile - top * across;
    return {(top + in_band % height) * Tile::rows, in_band / height * Tile::cols, slice, slices};
  }

  size_t down;
  size_t across;
};

// What a warp hands to those that share its tile. The sums go a group of rows at a time.
template <class Tile>
struct slice_totals {
  double sums[Tile::rows_in_group][Tile::cols];
  size_summary row_squares[Tile::rows];
  size_summary col_squares[Tile::cols];
};

// A lane rounds one column of its tile, in the rows that fall to its slice. Returns a bit for each that stays open.
// The whole block calls this. By Cauchy and Schwarz, the sizes of a sum's products add up to at most the root of the
// product of its two lines' sums of squares.
template <class Tile, class H, class R>
__device__ uint32 round_tile(const product<H, R>& p, const tile_place& place, const tile_sums<Tile>& sums) {
  constexpr int fraction_bits = format_of<H>::fraction_bits;
  __shared__ slice_totals<Tile> of_warps[warps_per_product_block];
  slice_totals<Tile>& own = of_warps[threadIdx.x / warp_size];
  const slice_totals<Tile>* const slices = &own - place.slice;
  const unsigned lane = threadIdx.x % warp_size;
  const size_t col = place.col + lane;
  const bool has_col = lane < Tile::cols && col < p.out.cols();

  // A sum of nothing is +0.
  const double no_bias = p.depth() == 0 ? 0 : minus_zero_double();
  const double bias = has_col && p.bias != nullptr ? read_as_double(p.bias + col) : no_bias;
  size_summary bias_size = size_summary::empty();
  bias_size.include_size(bias);
  const size_t additions = sums.additions(p.depth(), place.slices) + place.slices;

  sums.store_sizes(own.row_squares, own.col_squares);
  uint32 open_rows = 0;
#pragma unroll 1
  for (unsigned group = 0; group < Tile::groups; ++group) {
    if (group != 0) __syncthreads();  // Every warp has read the group before.
    sums.store_group(group, own.sums);
    __syncthreads();
#pragma unroll 1
    for (unsigned in_group = place.slice; in_group < Tile::rows_in_group; in_group += place.slices) {
      const unsigned row = group * Tile::rows_in_group + in_group;
      if (!has_col || place.row + row >= p.out.rows()) break;
      double sum = bias;
      size_summary of_row = size_summary::empty();
      size_summary of_col = size_summary::empty();
#pragma unroll 1
      for (unsigned s = 0; s < place.slices; ++s) {
        sum += slices[s].sums[in_group][lane];
        of_row.add(slices[s].row_squares[row]);
        of_col.add(slices[s].col_squares[lane]);
      }
      const double size = sqrt_or_more(of_row.total * of_col.total) + bias_size.total;
      const double unit =
          ::fmin(of_row.unit(fraction_bits) * of_col.unit(fraction_bits), bias_size.unit(fraction_bits));
      if (!write_if_decided(&p.out(place.row + row, col), sum, size, unit, additions)) open_rows |= 1U << row;
    }
  }
  return open_rows;
}

template <class Tile, bool BIsTransposed, class H, class R>
static __global__ __launch_bounds__(threads_per_block, Tile::resident_blocks) void product_kernel(product<H, R> p,
                                                                                                  tile_grid<Tile> tiles,
                                                                                                  unsigned slices) {
  // The shuffle tells the compiler that the lanes of a warp branch alike.
  const auto find_place = [&] {
    const unsigned warp = ::__shfl_sync(whole_warp, threadIdx.x / warp_size, 0);
    return tiles.place(size_t{blockIdx.x} * warps_per_product_block + warp, slices);
  };
  tile_sums<Tile> sums;
  if (const tile_place own = find_place(); own.row < p.out.rows()) sums.template add_products<BIsTransposed>(p, own);
  const tile_place place = find_place();  // Keeping it would take registers from the main loop.
  const uint32 open_rows = round_tile(p, place, sums);

  for (uint32 lanes = ::__ballot_sync(whole_warp, open_rows != 0); lanes != 0; lanes &= lanes - 1) {
    const int lane = ::__ffs(int(lanes)) - 1;
    const size_t col = place.col + unsigned(lane);
    for (uint32 rows = ::__shfl_sync(whole_warp, open_rows, lane); rows != 0; rows &= rows - 1) {
      const size_t row = place.row + unsigned(::__ffs(int(rows)) - 1);
      redo_in_warp(&p.out(row, col), p.a.row(row), BIsTransposed ? p.b.row(col) : p.b.data() + col,
                   BIsTransposed ? 1 : p.b.row_stride(), p.depth(), p.bias == nullptr ? nullptr : p.bias + col);
    }
  }
}

}  // namespace h16::detail::gpu_product
