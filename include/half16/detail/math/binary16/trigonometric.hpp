// sin(k pi + r) = (-1)^k sin(r) for |r| <= pi/2, and cos is sin a quarter turn on.
// tan(k pi/2 + r) is tan(r) for an even k and -1/tan(r) for an odd one, for |r| <= pi/4.
#pragma once

#include "../polynomial.hpp"
#include "coefficients.hpp"

namespace h16::detail {

inline constexpr float inverse_pi = 0x1.45f306p-2f;

// x - turns * fraction * pi. Two floats hold enough of pi for 65504. Both are positive, which keeps a -0.
template <class F>
HALF16_INLINE constexpr F minus_multiple_of_pi(const F& x, const F& turns, float fraction = 1) {
  return fnma(turns, fraction * 0x1.4442d2p-23f, fnma(turns, fraction * 0x1.921fb4p+1f, x));
}

template <class P, class Q, class F>
HALF16_INLINE constexpr F tangent(const nearest_integer<F>& k, const F& r) {
  const F square = r * r;
  const F rise = r * polynomial<P>(square);
  const F run = polynomial<Q>(square);
  const auto odd = has_sign(k.odd_sign());
  return F::select(odd, -run, rise) / F::select(odd, rise, run);
}

// The sign goes on r, which is ready long before the polynomial.
template <class P, class F>
HALF16_INLINE constexpr F sine(const F& odd_sign, const F& r) {
  return (r ^ odd_sign) * polynomial<P>(r * r);
}

// fit sin(x): sin_p[5] cubics
HALF16_KERNEL(sin, x) {
  const nearest_integer<F> k(x, inverse_pi);
  return sine<sin_p>(k.odd_sign(), minus_multiple_of_pi(x, k.value()));
}

// The zeros are at k + 1/2 half turns, for k = floor(x / pi). This shift leaves six bits of fraction, to be cut off.
// fit cos(x): cos_p[5] cubics
HALF16_KERNEL(cos, x) {
  constexpr auto shift = nearest_integer<F>::shift / 64 + 1;
  const F k = fma(x, inverse_pi, shift) & F::from_bits(~typename F::bits{63});
  return sine<cos_p>(k.template shifted_left<F::format::width - 7>(), minus_multiple_of_pi(x, k - (2 * shift - 1) / 2));
}

// fit tan(x): tan_p[2] tan_q[3]
HALF16_KERNEL(tan, x) {
  const nearest_integer<F> k(x, 2 * inverse_pi);
  return tangent<tan_p, tan_q>(k, minus_multiple_of_pi(x, k.value(), 0.5f));
}

// Adding 0 turns -0 into +0: a zero of sinpi has the sign of x, and one of cospi is positive.
// fit sinpi(x): sinpi_p[5]
HALF16_KERNEL(sinpi, x) {
  const F a = magnitude(x);
  const nearest_integer<F> k(a);
  return (sine<sinpi_p>(k.odd_sign(), a - k.value()) + 0) ^ sign_of(x);
}

// fit sinpi(x + 0.5): cospi_p[5]
HALF16_KERNEL(cospi, x) {
  const nearest_integer<F> k(x);
  return sine<cospi_p>(k.odd_sign(), 0.5f - magnitude(x - k.value())) + 0;
}

// fit sinpi(x) / sinpi(x + 0.5): tanpi_p[2] tanpi_q[3]
HALF16_KERNEL(tanpi, x) {
  const F a = magnitude(x);
  const nearest_integer<F> k(a, 2);
  const F r = fma(k.value(), -0.5f, a);
  const F y = tangent<tanpi_p, tanpi_q>(k, r);
  // Zeros and poles are negative in the second half of each turn, which bit 1 of k marks.
  const F half_turn = sign_of(k.shifted.template shifted_left<F::format::width - 2>());
  return F::select(r == 0, magnitude(y) | half_turn, y) ^ sign_of(x);
}

}  // namespace h16::detail
