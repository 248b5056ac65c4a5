// Polynomials, and the rounding to an integer that starts most range reductions.
#pragma once

#include "kernel.hpp"

namespace h16::detail {

// Coefficients::values serves lanes of either precision, unless there is a longer list `in_double`. That holds bits,
// since -fsingle-precision-constant makes a float of a literal.
template <class Coefficients, bool IsWide, class = void>
struct coefficients_for {
  static constexpr int count = sizeof(Coefficients::values) / sizeof(Coefficients::values[0]);
  template <int Power>
  static constexpr double at = double(Coefficients::values[Power]);
};
template <class Coefficients>
struct coefficients_for<Coefficients, true, decltype(void(Coefficients::in_double))> {
  static constexpr int count = sizeof(Coefficients::in_double) / sizeof(uint64);
  template <int Power>
  static constexpr double at = bit_cast<double>(uint64{Coefficients::in_double[Power]});
};

// c[0] + c[1] x + c[2] x^2 + ..., by Horner's rule.
template <class Coefficients, int First = 0, class F>
HALF16_INLINE constexpr F polynomial(const F& x) {
  using c = coefficients_for<Coefficients, is_wide<F>>;
  constexpr auto coefficient = typename F::scalar(c::template at<First>);
  if constexpr (First + 1 == c::count) {
    return coefficient;
  } else {
    return fma(polynomial<Coefficients, First + 1>(x), x, coefficient);
  }
}

// x P(x^2)
template <class P, class F>
HALF16_INLINE constexpr F odd_polynomial(const F& x) {
  return x * polynomial<P>(x * x);
}

// x P(x^2) / Q(x^2)
template <class P, class Q, class F>
HALF16_INLINE constexpr F odd_rational(const F& x) {
  const F square = x * x;
  return x * polynomial<P>(square) / polynomial<Q>(square);
}

template <class F>
HALF16_INLINE constexpr F limited_to(const F& x, typename F::scalar low, typename F::scalar high) {
  return max(min(x, high), low);
}

// 2^-k from 2^k
template <class F>
HALF16_INLINE constexpr F inverse_of_power(const F& power) {
  return subtract_bits(F::from_bits(2 * F::format::one), power);
}

// True for -0 too, which x < 0 is not.
template <class F>
HALF16_INLINE constexpr typename F::mask has_sign(const F& x) {
  return (sign_of(x) | 1) < 0;
}

// The integer k nearest a value below 2^22. Adding 1.5 * 2^23 leaves no room for a fraction, and puts k + Offset in
// the low bits.
template <class F, int Offset = 0>
struct nearest_integer {
  static constexpr auto shift = typename F::scalar(3 * (F::format::least_normal >> 1) + Offset);

  HALF16_INLINE constexpr explicit nearest_integer(const F& x) : shifted(x + shift) {}
  HALF16_INLINE constexpr nearest_integer(const F& x, const F& factor) : shifted(fma(x, factor, shift)) {}

  HALF16_INLINE constexpr F value() const { return shifted - shift; }
  HALF16_INLINE constexpr F negated() const { return F(shift) - shifted; }
  // -0 for an odd k and +0 for an even one.
  HALF16_INLINE constexpr F odd_sign() const { return shifted.template shifted_left<F::format::width - 1>(); }

  F shifted;
};

// With the bias as its offset, k is one shift away from 2^k.
template <class F>
struct nearest_exponent : nearest_integer<F, F::format::bias> {
  template <class... Factors>
  HALF16_INLINE constexpr explicit nearest_exponent(const Factors&... x) : nearest_integer<F, F::format::bias>(x...) {}

  HALF16_INLINE constexpr F power() const { return this->shifted.template shifted_left<F::format::fraction_bits>(); }
};

}  // namespace h16::detail
