// The kernel of linear and matmul: each warp adds up a tile or a slice of one, and then the block rounds its outputs.
#pragma once

#include "float_tile_sums.hpp"
#include "tile_sums.hpp"
#include "warp_redo.hpp"

namespace h16::detail::gpu_product {

inline constexpr unsigned warps_per_product_block = threads_per_block / warp_size;

// Tiles are numbered product by product, and in each down bands of four, so that those of a block share rows and
// columns in the L1 cache.
template <class Tile>
struct tile_grid {
  HALF16_FUNCTION tile_grid(size_t products, size_t rows, size_t cols)
      : items(products), down((rows + Tile::rows - 1) / Tile::rows), across((cols + Tile::cols - 1) / Tile::cols) {}

  [[nodiscard]] HALF16_FUNCTION size_t size() const { return items * down * across; }

  // A warp past the last tile gets a row past the last.
  __device__ tile_place place(size_t warp, unsigned slices) const {
    size_t tile = warp >> top_bit(slices);
    const unsigned slice = unsigned(warp) & (slices - 1);
    if (tile >= size()) return {0, down * Tile::rows, 0, slice, slices};
    const size_t item = items == 1 ? 0 : tile / (down * across);
    tile -= item * down * across;
    const size_t top = tile / (4 * across) * 4;
    const size_t height = down - top < 4 ? down - top : 4;
    const size_t in_band = tile - top * across;
    return {item, (top + in_band % height) * Tile::rows, in_band / height * Tile::cols, slice, slices};
  }

  size_t items;
  size_t down;
  size_t across;
};

// What a warp hands to those that share its tile. The sums go a group of rows at a time.
template <class Tile, class H>
struct slice_totals {
  double sums[Tile::rows_in_group][Tile::cols];
  factor_summary<H> row_squares[Tile::rows];
  factor_summary<H> col_squares[Tile::cols];
};

template <class Tile, class H>
union block_totals {
  slice_totals<Tile, H> in_double[warps_per_product_block];
  compensated_sum in_float[warps_per_product_block][Tile::rows_in_group][Tile::cols];
};

// A lane has one column of its tile, in the rows that fall to its slice. This calls visit(row, sum) for each of those
// outputs, with the sum of all the slices. The whole block calls it.
template <class Tile, class H, class R, class Sums, class Visit>
__device__ HALF16_ALWAYS inline void for_each_output(const product<H, R>& p, const tile_place& place, const Sums& sums,
                                                     slice_totals<Tile, H>& own, const Visit& visit) {
  const slice_totals<Tile, H>* const slices = &own - place.slice;
  const unsigned lane = threadIdx.x % warp_size;
  const bool has_col = lane < Tile::cols && place.col + lane < p.out.cols;
#pragma unroll 1
  for (unsigned group = 0; group < Tile::groups; ++group) {
    if (group != 0) __syncthreads();  // Every warp has read the group before.
    sums.store_group(group, own.sums);
    __syncthreads();
#pragma unroll 1
    for (unsigned in_group = place.slice; in_group < Tile::rows_in_group; in_group += place.slices) {
      const unsigned row = group * Tile::rows_in_group + in_group;
      if (!has_col || place.row + row >= p.out.rows) break;
      double sum = slices[0].sums[in_group][lane];
#pragma unroll 1
      for (unsigned s = 1; s < place.slices; ++s) sum += slices[s].sums[in_group][lane];
      visit(row, sum);
    }
  }
}

// Whether the outputs that any warp has open would take longer to redo than its tile's second product. The whole block
// calls this, and it is a barrier.
template <class Tile>
__device__ bool has_many_open(uint32 open_rows, unsigned slices) {
  constexpr unsigned most = is_same<Tile, square_tile> ? open_counts::most_for_redo : 16;
  return !whole_block().all(count_in_warp(open_rows) * ::min(slices, Tile::rows) <= most);
}

// Each lane rounds its outputs, and returns a bit for each row that stays open. The whole block calls this.
//
// An error is bounded by the sum of the sizes of the products, for which there are three bounds:
// 1. By Cauchy and Schwarz, the root of the product of the two lines' sums of squares. That is far too much for lines
//    that peak in different places, as two softmaxes do.
// 2. If no factor has a minus sign, those sizes add up to the sum less its bias, and the sum as computed is within
//    2^-12 of all the sizes.
// 3. If many outputs stay open, a second product adds up the sizes themselves, which it finds within 2^-12 too.
template <bool BIsTransposed, class Tile, class H, class R>
__device__ uint32 round_tile(const product<H, R>& p, const tile_place& place, const tile_sums<Tile, H>& sums,
                             block_totals<Tile, H>& totals) {
  using summary = factor_summary<H>;
  slice_totals<Tile, H>& own = totals.in_double[threadIdx.x / warp_size];
  const slice_totals<Tile, H>* const slices = &own - place.slice;
  const unsigned lane = threadIdx.x % warp_size;
  const size_t col = place.col + lane;

  // A sum of nothing is +0.
  const double no_bias = p.depth() == 0 ? 0 : minus_zero_double();
  const auto bias_of = [&](unsigned row) {
    return p.bias.data == nullptr ? no_bias : read_as_double(&p.bias(place.row + row, col));
  };
  const size_t additions = sums.additions(p.depth(), place.slices) + place.slices;

  const bool has_minus_signs = !whole_block().all(!sums.has_minus_signs());
  sums.store_sizes(own.row_squares, own.col_squares);
  uint32 open_rows = 0;
  double open_sums[Tile::rows];
  for_each_output(p, place, sums, own, [&](unsigned row, double of_slices) {
    const double bias = bias_of(row);
    const double sum = of_slices + bias;
    summary bias_size = summary::empty();
    bias_size.include_size(bias);
    summary of_row = summary::empty();
    summary of_col = summary::empty();
#pragma unroll 1
    for (unsigned s = 0; s < place.slices; ++s) {
      of_row.add(slices[s].row_squares[row]);
      of_col.add(slices[s].col_squares[lane]);
    }
    double of_products = sqrt_or_more(of_row.total * of_col.total);
    if (!has_minus_signs) of_products = ::fmin(of_products, ::fabs(sum) + bias_size.total);
    const double size = of_products + bias_size.total;
    const double unit = ::fmin(of_row.unit() * of_col.unit(), bias_size.unit());
    if (write_if_decided(&p.out(place.row + row, col), sum, error_of_sum<wide_lane>(size, unit, additions))) return;
    open_rows |= 1U << row;
    open_sums[row] = sum;
  });

  // Four outputs are redone as soon as their second product would be made.
  if constexpr (!is_same<Tile, four_output_tile>) {
    if (!has_many_open<Tile>(open_rows, place.slices)) return open_rows;
    tile_sums<Tile, H, true> sizes;
    if (place.row < p.out.rows) sizes.template add_products<BIsTransposed>(p, place);
    for_each_output(p, place, sizes, own, [&](unsigned row, double of_products) {
      if ((open_rows >> row & 1) == 0) return;
      const wide_lane error = wide_lane(of_products + ::fabs(bias_of(row))) * error_of_additions(additions);
      if (write_if_decided(&p.out(place.row + row, col), open_sums[row], error)) open_rows ^= 1U << row;
    });
  }
  return open_rows;
}

// The same for float first. Returns false, in the whole block, if double must take over: floats cannot tell an overflow
// from an infinite term, and a redo for most columns would take longer.
template <class Tile, class H, class R>
__device__ bool round_float_tile(const product<H, R>& p, const tile_place& place, const float_tile_sums<Tile, H>& sums,
                                 block_totals<Tile, H>& totals, uint32& open_rows) {
  using Format = format_of<H>;
  const unsigned warp = threadIdx.x / warp_size;
  const unsigned lane = threadIdx.x % warp_size;
  const size_t col = place.col + lane;
  sums.store(totals.in_float[warp]);
  const bool has_minus_signs = !whole_block().all(!sums.has_minus_signs());  // It is the barrier for those sums too.

  bool is_finite = true;
#pragma unroll 1
  for (unsigned row = place.slice; row < Tile::rows; row += place.slices) {
    if (lane >= Tile::cols || col >= p.out.cols || place.row + row >= p.out.rows) break;
    compensated_sum sum = compensated_sum::empty();
    uint32 bias = 0;
    if (p.bias.data != nullptr) {
      bias = read_bits(&p.bias(place.row + row, col));
      sum.add_product<Format>(scaled_up<Format>(word_as_float<Format>(bias, 0)), 1);
    }
#pragma unroll 1
    for (unsigned s = 0; s < place.slices; ++s) sum.add(totals.in_float[warp - place.slice + s][row][lane]);
    if (!sum.is_finite()) {
      is_finite = false;
    } else if (!sum.write_if_decided<Format>(&p.out(place.row + row, col), has_minus_signs || bias >= Format::sign)) {
      open_rows |= 1U << row;
    }
  }
  const auto open_cols = unsigned(::__popc(::__ballot_sync(whole_warp, open_rows != 0)));
  return whole_block().all(is_finite && open_cols <= Tile::cols / 2);
}

// With `only`, which goes with square_tile, it does just the tiles that the residues have left to it.
template <class Tile, bool BIsTransposed, class H, class R>
static __global__ __launch_bounds__(threads_per_block, Tile::resident_blocks(sizeof(H))) void product_kernel(
    product<H, R> first, batch_layout batch, tile_grid<Tile> tiles, unsigned slices, open_counts only) {
  __shared__ block_totals<Tile, H> totals;
  tile_place place{};
  product<H, R> p{};
  const auto find_place = [&] {
    // The shuffle tells the compiler that the lanes of a warp branch alike.
    const unsigned warp = ::__shfl_sync(whole_warp, threadIdx.x / warp_size, 0);
    place = tiles.place(size_t{blockIdx.x} * warps_per_product_block + warp, slices);
    if (is_same<Tile, square_tile> && place.row < first.out.rows && !only.needs_double(place)) {
      place.row = first.out.rows;
    }
    p = first.in_batch(batch, place.item);
  };
  find_place();
  const bool has_tile = place.row < p.out.rows;
  if (is_same<Tile, square_tile> && only.of_tiles != nullptr && whole_block().all(!has_tile)) return;

  uint32 open_rows = 0;
  bool is_rounded = false;
  if constexpr (Tile::takes_float_first) {
    if (p.depth() != 0 && p.depth() <= longest_compensated_depth) {
      float_tile_sums<Tile, H> sums;
      if (has_tile) sums.template add_products<BIsTransposed>(p, place);
      is_rounded = round_float_tile(p, place, sums, totals, open_rows);
    }
  }
  if (!is_rounded) {
    tile_sums<Tile, H> sums;
    if (has_tile) sums.template add_products<BIsTransposed>(p, place);
    if constexpr (!Tile::takes_float_first) find_place();  // Keeping it would take registers from the main loop.
    open_rows = round_tile<BIsTransposed>(p, place, sums, totals);
  }
  redo_open_outputs(p, place.row, place.col, open_rows);
}

}  // namespace h16::detail::gpu_product
