// Arithmetic rounded to odd: an inexact result goes to the neighbour whose last bit is 1. Such a number is never a
// midpoint of a format with at least two digits fewer, so rounding it again gives what one rounding would.
// Every function here needs operands whose products and errors neither overflow nor underflow.
#pragma once

#include "polynomial.hpp"

namespace h16::detail {

// `nearest` is a result rounded to nearest, and `lost` has the sign of the exact result less that. If `lost` is 0, or
// the NaN that an infinity leads to, `nearest` stands.
template <class F>
HALF16_INLINE constexpr F made_odd(const F& nearest, const F& lost) {
  const F overshot = (lost ^ nearest).template shifted_right<F::format::width - 1>();
  return F::select(magnitude(lost) > 0, subtract_bits(nearest, overshot) | F::from_bits(1), nearest);
}

// a + b - sum exactly, for the rounded sum of a and b (Knuth's TwoSum).
template <class F>
HALF16_INLINE constexpr F sum_error(const F& a, const F& b, const F& sum) {
  const F b_kept = sum - a;
  return (a - (sum - b_kept)) + (b - b_kept);
}

// A double rounded to 26 bits. What that leaves of it has no more than 26 either.
template <class F>
HALF16_INLINE constexpr F upper_digits(const F& x) {
  return add_bits(x, F::from_bits(uint64{1} << 26)) & F::from_bits(~uint64{0} << 27);
}

// a b - product exactly, for the rounded product of a and b. In a single lane of double `fma` rounds twice, so there
// the factors are split into parts whose products are exact (Dekker's method).
template <class F>
HALF16_INLINE constexpr F product_error(const F& a, const F& b, const F& product) {
  if constexpr (is_wide<F> && F::size == 1) {
    const F a_high = upper_digits(a), a_low = a - a_high;
    const F b_high = upper_digits(b), b_low = b - b_high;
    return (((a_high * b_high - product) + a_high * b_low) + a_low * b_high) + a_low * b_low;
  } else {
    return fma(a, b, -product);
  }
}

template <class F>
HALF16_INLINE constexpr F odd_sum(const F& a, const F& b) {
  const F sum = a + b;
  return made_odd(sum, sum_error(a, b, sum));
}

template <class F>
HALF16_INLINE constexpr F odd_product(const F& a, const F& b) {
  const F product = a * b;
  return made_odd(product, product_error(a, b, product));
}

// a / b - q = (a - q b) / b. The rounded q b is within a factor of 2 of a, so their difference is exact.
template <class F>
HALF16_INLINE constexpr F odd_quotient(const F& a, const F& b) {
  const F q = a / b;
  const F back = q * b;
  return made_odd(q, ((a - back) - product_error(q, b, back)) ^ sign_of(b));
}

// a b + c = sum + e1 + e2, for the errors of the sum and of the product. If e1 is 0, then e1 + e2 is exact. If not, the
// sum has lost at most one binade to cancellation, so |e1 + e2| <= 1.5 ulp(sum), and the odd last bit of `rest` lies
// far below the last of the result.
template <class F>
HALF16_INLINE constexpr F odd_fma(const F& a, const F& b, const F& c) {
  const F product = a * b;
  const F sum = product + c;
  const F rest = odd_sum(sum_error(product, c, sum), product_error(a, b, product));
  return F::select(magnitude(rest) > 0, odd_sum(sum, rest), sum);
}

}  // namespace h16::detail
