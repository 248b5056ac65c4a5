// rms_norm and layer_norm as operations on rows, and their last stage, which is exact.
#pragma once

#include "../exact/exact_sum.hpp"
#include "../scalar/functions.hpp"
#include "norm_ties.hpp"

namespace h16::detail {

// As in norm_ties.hpp, y - M has the sign of w (n x - S) - (M - b) R. Where the two terms differ in sign, that decides.
// Otherwise their squares do, which need no root.
//
// Nothing is ever cut off. bfloat16 needs the most digits of 32 bits, for n up to 2^40:
//
//   S, n x - S, w (n x - S)   multiples of 2^-133 under 2^169, or 8 bits more    11 and 12 digits; the last squared, 24
//   R^2                       a multiple of 2^-266 under 2^337                   20
//   M - b                     a multiple of 2^-134 under 2^129                   10, and squared 20
//   (M - b)^2 R^2, less the other square    a multiple of 2^-534 under 2^596     factors of 40 together; the result 37
template <class T, bool Centers>
class exact_norm {
  using format = format_of<T>;

 public:
  template <class Op, class Extent>
  HALF16_INLINE void include(const Op& /*op*/, const Extent& /*extent*/, T x) {
    if constexpr (Centers) sum.add_term(x);
    squares.add_term(x, x);
  }
  HALF16_FUNCTION void add(const exact_norm& other) {
    sum.add(other.sum);
    squares.add(other.squares);
  }

  template <class Op, class Extent>
  [[nodiscard]] HALF16_OUT_OF_LINE uint16 result(const Op& op, size_t n, const Extent& /*extent*/, T x,
                                                 weight_and_bias<T, Centers> at, interval<uint16> ends) const {
    const uint64 epsilon = bits_of(op.epsilon);
    T bias = T::from_bits(format::sign);
    if constexpr (Centers) bias = at.bias;
    long_float<24> square = squares.template as<long_float<24>>();
    finish_square(square, n, epsilon);
    if (square.sign() == 0) return format::nan;

    long_float<28> product{int64(n)};
    multiply_by(product, x);
    subtract_sum(product);
    const int sign_of_z = product.sign();
    multiply_by(product, at.weight);
    const int sign = product.sign();
    if (sign == 0 || epsilon == binary64::infinity || !isfinite(at.weight) || !isfinite(bias)) {
      // Only the sign of z matters, and whether it is zero.
      const uint16 size = sign_of_z == 0 || epsilon == binary64::infinity ? 0 : format::one;
      const bool is_negative = Centers ? sign_of_z < 0 : signbit(x);
      return h16::fma(T::from_bits(uint16(size | (is_negative ? format::sign : 0))), at.weight, bias).bits();
    }
    product.multiply(product);
    return search_between<format>(ends.low, ends.high, [&](const short_float& boundary) {
      return side_of(boundary, bias, sign, product, square);
    });
  }

  exact_sum<format, 1> sum{};
  exact_sum<format, 2> squares{};

 private:
  // Each of these is out of line, so that their numbers share the same room on the stack.
  HALF16_OUT_OF_LINE void finish_square(long_float<24>& square, size_t count, uint64 epsilon) const {
    const short_float n{int64(count)};
    auto term = sum.template as<long_float<24>>();
    term.multiply(term);
    square.multiply(n);
    square.subtract(term);
    auto of_epsilon = long_float<8>::from_bits<binary64>(epsilon);
    of_epsilon.multiply(n);
    of_epsilon.multiply(n);
    square.add(of_epsilon);
  }
  HALF16_OUT_OF_LINE void subtract_sum(long_float<28>& from) const { from.subtract(sum.template as<long_float<13>>()); }
  HALF16_OUT_OF_LINE static void multiply_by(long_float<28>& product, T x) {
    product.multiply(short_float::from_bits<format>(x.bits()));
  }
  HALF16_OUT_OF_LINE static int side_of(const short_float& boundary, T bias, int sign,
                                        const long_float<28>& squared_product, const long_float<24>& square) {
    long_float<44> rise(boundary);
    rise.subtract(short_float::from_bits<format>(bias.bits()));
    if (rise.sign() != sign) return sign;
    rise.multiply(rise);
    rise.multiply(square);
    rise.subtract(squared_product);
    return -sign * rise.sign();
  }
};

template <class T, bool Centers>
struct norm_operation {
  using number = T;
  using format = format_of<T>;
  using extent = least_magnitude<format>;
  template <class V>
  using sums = moments<V, Centers>;
  using summer = moment_summer<Centers>;
  using row = norm_row<format, Centers>;
  using ties = norm_ties<format, Centers>;
  using exact = exact_norm<T, Centers>;

  static constexpr uint16 padding = 0;
  static constexpr bool sums_need_extent = false;
  static constexpr bool saves_terms = false;

  weight_and_bias<column_array<T>, Centers> columns;
  double epsilon;
};

}  // namespace h16::detail
