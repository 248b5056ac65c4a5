// The second half of a product from residues: the integer sums become outputs.
//
// With the names of residue_lines.hpp, let a row be 2^e x = A + d, and a column 2^f y = B + g. The residues give
// X = A . B exactly, and
//
//   2^(e + f) x . y = (A + d) . 2^f y = X + A . g + d . 2^f y,
//   so   |2^(e + f) x . y - X| <= greatest(x) dropped(y) + dropped(x) greatest(y) = D.
//
// A 16-bit number has few digits, so only the least of a line lose any, and D is often 0. The estimate is
// 2^-(e + f) X + bias in double, far inside its range. Making X a double errs no more than an addition does, and not at
// all under the condition of fact 2 in exact/sum_error.hpp, so that file bounds the rest of the error.
#pragma once

#include "residue_lines.hpp"
#include "tile_sums.hpp"
#include "warp_redo.hpp"

namespace h16::detail::gpu_product {

// A product of two residues is at most 2^14. So this many, added to a remainder, stay below 2^31.
inline constexpr size_t longest_int8_depth = size_t{1} << 16;

// Makes room for that many more. Each modulus has `area` sums, which fill whole blocks.
template <int Moduli>
HALF16_GLOBAL void reduce_sums(int* sums, size_t area) {
  for_each_modulus<Moduli>([&](auto m) { sums[m.index * area + thread_in_grid()] %= m.value; });
}

// What the residues of a panel have come to.
struct integer_sums {
  const scaled_line* rows;
  const scaled_line* cols;
  const int* sums;
  size_t width;
  size_t area;  // of the matrix for each modulus
};

// Returns whether it wrote the output. `bias` is -0 if there is none.
template <class H, class R>
__device__ bool round_integer(R* out, int64 integer, const scaled_line& row, const scaled_line& col, double bias) {
  if (!row.is_finite() || !col.is_finite()) {
    return (row.has_nan() || col.has_nan()) && write_if_decided(out, bit_cast<double>(binary64::nan), wide_lane());
  }
  const int exponent = -(row.exponent + col.exponent);
  const double products = ::__dmul_rn(::__ll2double_rn(integer), two_to(exponent));
  const double sum = ::__dadd_rn(products, bias);

  // An integer has no sign of zero, so a sum of zero comes out as +0. That is right unless all products are -0, and
  // they are not if the factors of one have the same sign.
  if (bit_cast<uint64>(sum) == 0 && (row.signs ^ col.signs) == 0xFFFF) return false;

  factor_summary<H> sizes = factor_summary<H>::empty();
  sizes.include_size(bias);
  const auto least_bit = uint64(integer) & (0 - uint64(integer));
  const double unit = ::fmin(two_to(exponent + (integer == 0 ? 63 : top_bit(least_bit))), sizes.unit());
  const double size = sizes.total + ::fabs(products);

  // Where D is not 0 the ends of an interval must be formed, so the sum does not count as exact. The factor is
  // 2^exponent (1 + 2^-10), which covers the part of their rounding that D causes, and the roundings here.
  const float dropped = add_up(multiply_up(row.greatest, col.dropped), multiply_up(row.dropped, col.greatest));
  const wide_lane of_sum = error_of_sum<wide_lane>(size, bit_cast<uint32>(dropped) == 0 ? unit : 0, 2);
  const double factor = bit_cast<double>(binary64::power_of_two(exponent) | binary64::least_normal >> 10);
  return write_if_decided(out, sum, ::__fma_rn(value_of(as_double(dropped)), factor, value_of(of_sum)));
}

// What stays open in the square_tiles of a panel. A warp has a tile, and a lane has one of its columns.
struct open_outputs {
  struct place {
    size_t top;
    size_t left;
  };

  [[nodiscard]] __device__ place corner(size_t tile) const {
    return {tile / counts.across * square_tile::rows, tile % counts.across * square_tile::cols};
  }

  // The whole warp calls this, and gets the count.
  [[nodiscard]] __device__ uint32 note_count(size_t tile, uint32 open_rows) const {
    const uint32 count = count_in_warp(open_rows);
    if (threadIdx.x % warp_size == 0) counts.of_tiles[tile] = count;
    return count;
  }

  open_counts counts;
  uint32* rows_of_cols;          // A bit for each row. Only the tiles that are passed on have them.
  uint32 most_before_intervals;  // A tile that has more open outputs is passed on.
};

// A warp rounds a square_tile, and notes how many outputs stay open. It redoes them, unless they are so many that the
// tile is better left to round_intervals or product_kernel.
template <int Moduli, class H, class R>
HALF16_GLOBAL void round_integer_sums(product<H, R> p, integer_sums panel, open_outputs open) {
  using Tile = square_tile;
  const size_t tile = thread_in_grid() / warp_size;
  const auto [top, left] = open.corner(tile);
  if (top >= p.out.rows) return;

  uint32 open_rows = 0;
  if (const size_t col = left + threadIdx.x % warp_size; col < p.out.cols) {
    const scaled_line of_col = panel.cols[col];
#pragma unroll 1
    for (size_t row = top; row < top + Tile::rows && row < p.out.rows; ++row) {
      const int64 integer = integer_from_residues<Moduli>(panel.sums + row * panel.width + col, panel.area);
      const double bias = p.bias.data == nullptr ? minus_zero_double() : read_as_double(&p.bias(row, col));
      if (!round_integer<H>(&p.out(row, col), integer, panel.rows[row], of_col, bias)) open_rows |= 1U << (row - top);
    }
  }

  if (open.note_count(tile, open_rows) <= open.most_before_intervals) {
    redo_open_outputs(p, top, left, open_rows);
  } else {
    open.rows_of_cols[thread_in_grid()] = open_rows;
  }
}

}  // namespace h16::detail::gpu_product
