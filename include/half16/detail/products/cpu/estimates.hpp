// The rounding test on a block of sums in double. It writes the outputs that pass, and lists those that stay open.
//
// The terms of an output are its products and its bias. Each is exact in double, and between 2^-266 and 2^256 in size
// or zero, so exact/sum_error.hpp applies. The product of a unit of the row and a unit of the column is a unit of all
// the products. The bias has its own, and passes through one addition, as every other term does once more.
#pragma once

#include "../../exact/interval.hpp"
#include "../../exact/sum_error.hpp"
#include "../../view/matrix_view.hpp"
#include "strip.hpp"

namespace h16::detail {

// An output's products have the size and the unit of its row times those of its column.
struct factor_bounds {
  const double* sizes;
  const double* units;
};

// The bias is still to be added.
struct estimates {
  matrix_view<double> sums;
  factor_bounds of_rows;
  factor_bounds of_cols;
  size_t col_sizes_stride;  // 0 if all rows share them
  size_t additions;
};

struct place_in_block {
  uint16 row;
  uint16 col;
};

template <class H, class D>
class bounded_sum {
 public:
  // Where there is no bias, -0 stands for it.
  HALF16_HOST_INLINE bounded_sum(const estimates& block, size_t row, size_t col, const D& bias)
      : sum(load_doubles<D>(&block.sums(row, col)) + bias),
        error(error_of_sum(fma(load_doubles<D>(block.of_cols.sizes + row * block.col_sizes_stride + col),
                               block.of_rows.sizes[row], magnitude(bias)),
                           min(load_doubles<D>(block.of_cols.units + col) * block.of_rows.units[row],
                               unit_of_half_binade<format_of<H>>(half_binade(bias))),
                           block.additions + 1)) {}

  D sum;
  D error;
};

// Writes the outputs that pass the test. Returns how many are not, and lists them in `open`.
struct rounding_loop {
  template <class Lanes, class H, class R>
  HALF16_HOST_INLINE static size_t run(const estimates& given, const H* bias, matrix_view<R> out,
                                       place_in_block* open) {
    const estimates block = given;  // No output can overwrite a copy, so it stays in registers.
    place_in_block* end = open;
    size_t col = 0;
    if constexpr (Lanes::size > 1) {
      using D = typename strip_of<Lanes>::doubles;
      for (; col + D::size <= out.cols(); col += D::size) {
        D biases = bias == nullptr ? D::minus_zero() : load_strip<Lanes>(bias + col);
        for (size_t row = 0; row < out.rows(); ++row) {
          if (HALF16_UNLIKELY(!write_strip<Lanes>(bounded_sum<H, D>(block, row, col, biases), &out(row, col)))) {
            end = write_each(given, bias, out, row, col, col + D::size, end);
          }
        }
      }
    }
    for (size_t row = 0; row < out.rows() && col < out.cols(); ++row)
      end = write_each(given, bias, out, row, col, out.cols(), end);
    return size_t(end - open);
  }

 private:
  // The test over lanes. It writes all the outputs, and returns whether all are right.
  //
  // Let R have p significant bits, and B be the power of two at or below |s|, or R's least normal number if that is
  // more. R's numbers are 2^(1-p) B apart there, as doubles are beside 2^(53-p) B, so adding and subtracting that
  // rounds |s| to `nearest`, with ties to even. The exact sum, which is nearer to s than `error` unless that is 0,
  // rounds alike if
  //
  //   error <= 2^-p B - ||s| - nearest|    the way to the next midpoint of this binade
  //   error <= 2^(-p-2) |s| < 2^(-p-1) B   the way to the first one below B, which is also less than the way to zero
  //
  // What is beyond R's range overflows when it is stored. A sum that is not finite has a NaN for room, and so passes.
  template <class Lanes, class H, class D, class R>
  HALF16_HOST_INLINE static bool write_strip(const bounded_sum<H, D>& x, R* out) {
    constexpr int precision = format_of<R>::fraction_bits + 1;

    D size = magnitude(x.sum);
    D binade = min(max(size & D::infinity(), two_to(format_of<R>::min_exponent)), two_to(400));
    D large = binade * two_to(binary64::fraction_bits + 1 - precision);
    D nearest = (size + large) - large;
    D room = min(binade * two_to(-precision) - magnitude(size - nearest), size * two_to(-precision - 2));
    nearest_floats<typename strip_of<Lanes>::singles>(nearest | sign_of(x.sum)).store(out);
    return !has_any_bit<typename Lanes::target>(D::select(room < x.error, binade, D()));
  }

  template <class H, class R>
  HALF16_PER_FLAGS HALF16_NOINLINE static place_in_block* write_each(const estimates& block, const H* bias,
                                                                     matrix_view<R> out, size_t row, size_t col,
                                                                     size_t end_col, place_in_block* open) {
    for (; col < end_col; ++col) {
      const H own_bias = H::from_bits(bias == nullptr ? format_of<H>::sign : bits_at(bias + col));
      const bounded_sum<H, wide_lane> x(block, row, col, wide_lane::load(&own_bias));
      const auto ends = rounded_ends<format_of<R>>(x.sum, x.error);
      std::memcpy(static_cast<void*>(&out(row, col)), &ends.high, sizeof ends.high);
      if (ends.low != ends.high) *open++ = {uint16(row), uint16(col)};
    }
    return open;
  }
};

}  // namespace h16::detail
