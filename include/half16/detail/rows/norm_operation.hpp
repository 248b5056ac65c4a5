// rms_norm and layer_norm as operations on rows, and their last stage, which is exact.
#pragma once

#include "../exact/exact_sum.hpp"
#include "norm_ties.hpp"

namespace h16::detail {

// As in norm_ties.hpp, y - M has the sign of w (n x - S) - (M - b) R. Where the two terms differ in sign, that decides.
// Otherwise their squares do, which need no root.
//
// Nothing is ever cut off. bfloat16 with weights of float needs the most digits of 32 bits, for n up to 2^40:
//
//   S, n x - S, w (n x - S)   multiples of 2^-133 under 2^169, or 24 bits more   11 and 12 digits; the last squared, 24
//   R^2                       a multiple of 2^-266 under 2^337                   20
//   M - b                     a multiple of 2^-149 under 2^129                   10, and squared 20
//   (M - b)^2 R^2, less the other square    a multiple of 2^-564 under 2^596     factors of 40 together; the result 37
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

  template <class Op, class Extent, class W>
  [[nodiscard]] HALF16_OUT_OF_LINE uint16 result(const Op& op, size_t n, const Extent& /*extent*/, T x,
                                                 weight_and_bias<W, Centers> at, interval<uint16> ends) const {
    using column_format = format_of<W>;
    const uint64 epsilon = bits_of(op.epsilon);
    const uint64 weight = widen<binary64, column_format>(element_bits(at.weight));
    uint64 bias = binary64::sign;
    if constexpr (Centers) bias = widen<binary64, column_format>(element_bits(at.bias));
    long_float<24> square = squares.template as<long_float<24>>();
    finish_square(square, n, epsilon);
    if (square.sign() == 0) return format::nan;

    long_float<28> product{int64(n)};
    multiply_by_double(product, widen<binary64, format>(x.bits()));
    subtract_sum(product);
    const int sign_of_z = product.sign();
    multiply_by_double(product, weight);
    const int sign = product.sign();
    if (sign == 0 || epsilon == binary64::infinity || !is_finite(weight) || !is_finite(bias)) {
      // Only the sign of z matters, and whether it is zero. So this fma is exact.
      const uint64 size = sign_of_z == 0 || epsilon == binary64::infinity ? 0 : binary64::one;
      const bool is_negative = Centers ? sign_of_z < 0 : x.bits() >= format::sign;
      const wide_lane z = wide_lane::from_bits(size | (is_negative ? binary64::sign : 0));
      return narrow<format, binary64>(bits_of(fma(z, wide_lane::from_bits(weight), wide_lane::from_bits(bias))));
    }
    product.multiply(product);
    return search_between<format>(ends.low, ends.high, [&](const short_float& boundary) {
      return side_of(boundary, bias, sign, product, square);
    });
  }

  exact_sum<format, 1> sum{};
  exact_sum<format, 2> squares{};

 private:
  HALF16_INLINE static bool is_finite(uint64 x) { return (x & binary64::magnitude) < binary64::infinity; }

  // Each of these is out of line, so that their numbers share the same room on the stack. A uint64 is a double's bits.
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
  HALF16_OUT_OF_LINE static int side_of(const short_float& boundary, uint64 bias, int sign,
                                        const long_float<28>& squared_product, const long_float<24>& square) {
    long_float<44> rise(boundary);
    rise.subtract(short_float::from_bits<binary64>(bias));
    if (rise.sign() != sign) return sign;
    rise.multiply(rise);
    rise.multiply(square);
    rise.subtract(squared_product);
    return -sign * rise.sign();
  }
};

// The type of the weight and the bias beside a row of T, from the types of a call's arguments: pointers, or nullptr.
template <class T, class... Columns>
using column_number = conditional<(is_one_of<Columns, float*, const float*> || ...), float, T>;

template <class W, class Column>
inline constexpr bool is_column_of = is_same<Column, decltype(nullptr)>;
template <class W, class Entry>
inline constexpr bool is_column_of<W, Entry*> = is_same<ours<Entry>, W>;
template <class W, class Entry>
inline constexpr bool is_column_of<W, const Entry*> = is_same<ours<Entry>, W>;

template <class T, class R, class... Columns>
HALF16_INLINE constexpr bool has_norm() {
  constexpr bool suits_row = is_single<T> && is_same<R, T>;
  constexpr bool suits_columns = (is_column_of<column_number<T, Columns...>, Columns> && ...);
  static_assert(suits_row, "half16: a norm takes half16 or bfloat16, and its output has that type");
  static_assert(suits_columns || !suits_row,
                "half16: a weight and a bias must both point to the type of the input, or both to float");
  return suits_row && suits_columns;
}

template <class T, class W, bool Centers>
struct norm_operation {
  using number = T;
  using format = format_of<T>;
  using output = T;
  using column = W;
  using extent = least_magnitude<format>;
  template <class V>
  using sums = moments<V, Centers>;
  using summer = moment_summer<Centers>;
  using row = norm_row<format, format_of<W>, Centers>;
  using ties = norm_ties<format, format_of<W>, Centers>;
  using pairs = no_pairs;  // The last stage's sums are quick.
  using exact = exact_norm<T, Centers>;
  using longer = no_longer_stage;

  static constexpr uint16 padding = 0;
  static constexpr bool sums_need_extent = false;
  static constexpr bool saves_terms = false;

  // The arrays hold W, or CUDA's like type. The float is read as bits, which no flag can flush or take for finite.
  HALF16_INLINE norm_operation(const void* weight, [[maybe_unused]] const void* bias, float float_epsilon)
      : columns{{static_cast<const W*>(weight), format_of<W>::one}, {}} {
    // Adding -0 changes nothing.
    if constexpr (Centers) columns.bias = {static_cast<const W*>(bias), format_of<W>::sign};
    const uint32 bits = opaque(bit_cast<uint32>(float_epsilon));
    epsilon = bit_cast<double>(widen<binary64, binary32>(bits == binary32::sign ? 0 : bits));
  }

  [[nodiscard]] HALF16_INLINE status fault() const {
    return bits_of(epsilon) <= binary64::infinity ? status::ok : status::bad_epsilon;
  }

  weight_and_bias<column_array<W>, Centers> columns;
  double epsilon = 0;
};

}  // namespace h16::detail
