// A floating-point number of many digits, for the last stage of a result that double cannot decide.
//
// Arithmetic is in place, and takes operands of any capacity. Every temporary of an expression would take room of its
// own on a GPU thread's stack, of which the driver sets aside only 1 KiB.
#pragma once

#include "wide_integer.hpp"

namespace h16::detail {

// The magnitude is the sum of digits[i] 2^(32 (place + i)). The first and the last digit are not 0.
struct HALF16_PER_FLAGS long_shape {
  [[nodiscard]] HALF16_INLINE constexpr int end() const { return place + length; }
  [[nodiscard]] HALF16_INLINE constexpr uint32 digit_at(const uint32* digits, int at) const {
    return at >= place && at < end() ? digits[at - place] : 0;
  }
  [[nodiscard]] HALF16_INLINE constexpr int sign() const { return length == 0 ? 0 : is_negative ? -1 : 1; }

  // floor(log2(|x|)), where x is not 0.
  [[nodiscard]] HALF16_INLINE constexpr int exponent(const uint32* digits) const {
    return 32 * (end() - 1) + top_bit(digits[length - 1]);
  }

  int length = 0;
  int place = 0;
  bool is_negative = false;
};

// Templates, so that a program that has no use for them compiles none.
template <class Digit>
HALF16_OUT_OF_LINE constexpr long_shape copy_leading(Digit* to, int capacity, const Digit* from, long_shape x) {
  while (x.length > 0 && from[x.length - 1] == 0) --x.length;
  int first = x.length > capacity ? x.length - capacity : 0;
  while (first < x.length && from[first] == 0) ++first;
  HALF16_ROLLED_ON_GPU
  for (int i = first; i < x.length; ++i) to[i - first] = from[i];
  return {x.length - first, x.place + first, x.is_negative};
}

template <class Digit>
HALF16_OUT_OF_LINE constexpr long_shape add_digits(Digit* to, int capacity, const Digit* a_digits, long_shape a,
                                                   const Digit* b_digits, long_shape b) {
  if (a.length == 0) a.place = b.place;
  if (b.length == 0) b.place = a.place;
  const int end = (a.end() > b.end() ? a.end() : b.end()) + 1;
  const int length = clamped(end - (a.place < b.place ? a.place : b.place), 1, capacity);
  const int64 relative_sign = a.is_negative == b.is_negative ? 1 : -1;
  int64 carry = 0;
  HALF16_ROLLED_ON_GPU
  for (int i = 0; i < length; ++i) {
    carry += a.digit_at(a_digits, end - length + i) + relative_sign * b.digit_at(b_digits, end - length + i);
    to[i] = Digit(carry);
    carry >>= 32;
  }
  int64 borrow = 0;
  HALF16_ROLLED_ON_GPU
  for (int i = 0; carry < 0 && i < length; ++i) {
    borrow -= to[i];
    to[i] = Digit(borrow);
    borrow >>= 32;
  }
  return {length, end - length, a.is_negative != (carry < 0)};
}

// Column by column. Those more than two below the digits that are kept could only change the last by 1.
template <class Digit>
HALF16_OUT_OF_LINE constexpr long_shape multiply_digits(Digit* to, int capacity, const Digit* a_digits, long_shape a,
                                                        const Digit* b_digits, long_shape b) {
  const int columns = a.length + b.length;
  const int dropped = columns > capacity ? columns - capacity : 0;
  uint64 low = 0;
  for (int column = dropped > 2 ? dropped - 2 : 0; column < columns; ++column) {
    uint64 high = 0;
    HALF16_ROLLED_ON_GPU
    for (int i = column < b.length ? 0 : column - b.length + 1; i <= column && i < a.length; ++i) {
      const uint64 product = uint64{a_digits[i]} * b_digits[column - i];
      low += product;
      high += uint64{low < product};
    }
    if (column >= dropped) to[column - dropped] = Digit(low);
    low = high << 32 | low >> 32;
  }
  return {columns - dropped, a.place + b.place + dropped, a.is_negative != b.is_negative};
}

template <class Digit>
HALF16_INLINE constexpr long_shape divide_digits(Digit* to, int capacity, const Digit* digits, long_shape x,
                                                 uint32 divisor) {
  const int place = x.end() - capacity;
  uint64 rest = 0;
  HALF16_ROLLED_ON_GPU
  for (int i = capacity - 1; i >= 0; --i) {
    rest = rest << 32 | x.digit_at(digits, place + i);
    to[i] = Digit(rest / divisor);
    rest %= divisor;
  }
  return {capacity, place, x.is_negative};
}

// It has up to Capacity digits of 32 bits, and short numbers take less time. A product is exact if both factors fit
// together, and a sum if the span of both terms does, with a digit to spare. Any other result is cut off, by under
// 2^(65 - 32 Capacity) of the product or of the larger term.
template <int Capacity>
class long_float {
 public:
  HALF16_FUNCTION constexpr long_float() {}

  // n 2^exponent, for n in two's complement.
  template <int Words>
  HALF16_FUNCTION constexpr long_float(wide_integer<Words> n, int exponent) {
    static_assert(Capacity > 2 * Words);
    const bool is_negative = n.words[Words - 1] >> 63 != 0;
    if (is_negative) n.negate();
    for (int i = 0; i < 2 * Words; ++i) {
      const uint64 moved = uint64{uint32(n.words[i / 2] >> i % 2 * 32)} << (exponent & 31);
      digits_[i] |= uint32(moved);
      digits_[i + 1] = uint32(moved >> 32);
    }
    assign(&digits_[0], {2 * Words + 1, exponent >> 5, is_negative});
  }
  HALF16_FUNCTION constexpr explicit long_float(int64 n, int exponent = 0)
      : long_float(wide_integer<1>{{uint64(n)}}, exponent) {}

  template <int Other>
  HALF16_FUNCTION constexpr explicit long_float(const long_float<Other>& x) {
    assign(&x.digits_[0], x.shape_);
  }

  // An infinity counts as the power of two after the largest number.
  template <class Format>
  HALF16_FUNCTION static constexpr long_float from_bits(typename Format::bits x) {
    const decoded<Format> d(x);
    return long_float(d.negative ? -int64(d.significand) : int64(d.significand), d.exponent - Format::fraction_bits);
  }

  [[nodiscard]] HALF16_INLINE constexpr const uint32* digits() const { return &digits_[0]; }
  [[nodiscard]] HALF16_INLINE constexpr long_shape shape() const { return shape_; }
  [[nodiscard]] HALF16_FUNCTION constexpr int sign() const { return shape_.sign(); }
  [[nodiscard]] HALF16_FUNCTION constexpr int exponent() const { return shape_.exponent(digits()); }

  // The magnitude, ready to be rounded.
  [[nodiscard]] HALF16_FUNCTION constexpr leading_bits leading_part() const {
    const int end = shape_.end();
    const uint64 high = uint64{shape_.digit_at(&digits_[0], end - 1)} << 32 | shape_.digit_at(&digits_[0], end - 2);
    const uint64 low = uint64{shape_.digit_at(&digits_[0], end - 3)} << 32 | uint64{shape_.length > 3};
    return leading(wide_integer<2>{{low, high}}, 32 * (end - 4));
  }

  template <int Other>
  HALF16_OUT_OF_LINE constexpr void add(const long_float<Other>& x, int sign_of_x = 1) {
    uint32 sum[size_t{Capacity}]{};
    const long_shape term{x.shape_.length, x.shape_.place, x.shape_.is_negative != (sign_of_x < 0)};
    assign(&sum[0], add_digits(&sum[0], Capacity, &digits_[0], shape_, &x.digits_[0], term));
  }
  template <int Other>
  HALF16_FUNCTION constexpr void subtract(const long_float<Other>& x) {
    add(x, -1);
  }
  template <int Other>
  HALF16_OUT_OF_LINE constexpr void multiply(const long_float<Other>& x) {
    uint32 product[size_t{Capacity}]{};
    assign(&product[0], multiply_digits(&product[0], Capacity, &digits_[0], shape_, &x.digits_[0], x.shape_));
  }
  HALF16_OUT_OF_LINE constexpr void divide(uint32 divisor) {
    uint32 quotient[size_t{Capacity}]{};
    assign(&quotient[0], divide_digits(&quotient[0], Capacity, &digits_[0], shape_, divisor));
  }

 private:
  template <int Other>
  friend class long_float;

  HALF16_FUNCTION constexpr void assign(const uint32* from, long_shape shape) {
    shape_ = copy_leading(&digits_[0], Capacity, from, shape);
  }

  uint32 digits_[size_t{Capacity}]{};
  long_shape shape_;
};

// It holds any int64, or any double.
using short_float = long_float<3>;

// These two are out of line, so that their operand takes no room in the caller's frame. A uint64 is a double's bits.
template <class Long>
HALF16_OUT_OF_LINE void add_double(Long& sum, uint64 x) {
  sum.add(short_float::from_bits<binary64>(x));
}
template <class Long>
HALF16_OUT_OF_LINE void multiply_by_double(Long& product, uint64 x) {
  product.multiply(short_float::from_bits<binary64>(x));
}

}  // namespace h16::detail
