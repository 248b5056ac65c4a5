// Rounds a block of sums in double, by the rule of settling.hpp, and lists the outputs that stay open.
#pragma once

#include "../../view/matrix_view.hpp"
#include "../../exact/sum_error.hpp"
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

// Finite, and above the unit of any number.
inline constexpr double unit_of_zeros = two_to(200);

template <class H, class D>
class bounded_sum {
 public:
  // Where there is no bias, -0 stands for it.
  HALF16_HOST_INLINE bounded_sum(const estimates& block, size_t row, size_t col, const D& bias)
      : sum(load_doubles<D>(&block.sums(row, col)) + bias),
        error(error_of_sum(fused(load_doubles<D>(block.of_cols.sizes + row * block.col_sizes_stride + col),
                                 block.of_rows.sizes[row], magnitude(bias)),
                           at_most(load_doubles<D>(block.of_cols.units + col) * block.of_rows.units[row],
                                   unit_of_half_binade<format_of<H>>(half_binade(bias))),
                           block.additions + 1)) {}

  D sum;
  D error;
};

// Writes the outputs that are settled. Returns how many are not, and lists them in `open`.
struct settling_loop {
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
  // `settled` over lanes, though a little less often. Returns whether it could write them all.
  template <class Lanes, class H, class D, class R>
  HALF16_HOST_INLINE static bool write_strip(const bounded_sum<H, D>& x, R* out) {
    constexpr int precision = format_of<R>::fraction_bits + 1;

    D size = magnitude(x.sum);
    D binade = at_most(at_least(size & D::infinity(), two_to(format_of<R>::min_exponent)), two_to(400));
    // Adding this drops the bits that R lacks. What is beyond its range overflows when it is stored.
    D large = binade * two_to(binary64::fraction_bits + 1 - precision);
    D nearest = (size + large) - large;
    // The second limit keeps the sum from zero, and from the closer midpoint below a power of two. A sum that is not
    // finite gives NaN.
    D room = at_most(binade * two_to(-precision) - magnitude(size - nearest), size * two_to(-precision - 2));
    D doubts = D::select(room < x.error, binade, D());
    if constexpr (has_range_of_float<format_of<H>>) {
      doubts = doubts | D::select(nearest < 0x1p-126F, nearest, D());  // FTZ would flush these.
    }
    nearest_floats<typename strip_of<Lanes>::singles>(nearest | sign_of(x.sum)).store(out);
    return !has_any_bit<typename Lanes::target>(doubts);
  }

  template <class H, class R>
  HALF16_PER_FLAGS HALF16_NOINLINE static place_in_block* write_each(const estimates& block, const H* bias,
                                                                     matrix_view<R> out, size_t row, size_t col,
                                                                     size_t end_col, place_in_block* open) {
    for (; col < end_col; ++col) {
      const H own_bias = H::from_bits(bias == nullptr ? format_of<H>::sign : bits_at(bias + col));
      const bounded_sum<H, wide_lane> x(block, row, col, wide_lane::load(&own_bias));
      const auto result = settled<R>(each_lane(x.sum).items[0], each_lane(x.error).items[0]);
      std::memcpy(static_cast<void*>(&out(row, col)), &result.bits, sizeof result.bits);
      if (!result.is_settled) *open++ = {uint16(row), uint16(col)};
    }
    return open;
  }
};

}  // namespace h16::detail
