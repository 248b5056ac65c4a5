// The roots that no instruction gives.
#pragma once

#include "log.hpp"

namespace h16::detail {

// Halving the bits of x halves its exponent, which gives a guess g within 4%. The rest is 1 / sqrt(x g^2).
// fit 1 / sqrt(x): rsqrt_p[4] cubics
HALF16_KERNEL(rsqrt, x) {
  constexpr auto origin = bit_cast<typename F::bits>(typename F::scalar(0.9662f)) + F::format::one / 2;
  const F guess = subtract_bits(F::from_bits(origin), magnitude(x).template shifted_right<1>());
  return guess * polynomial<rsqrt_p>(fma(x * guess, guess, -1));
}

template <>
struct usual_inputs<rsqrt_kernel> : positive_and_finite {
  template <class F>
  HALF16_INLINE static constexpr F fix_up(const F& x, const F& y) {
    return F::select(x > 0, F::select(x < F::infinity(), y, 0), F::select(x == 0, x | F::infinity(), F::nan()));
  }
};

// cbrt(2^(3k + j) m) = 2^k cbrt(2^j) cbrt(m). As j is -1, 0 or 1, a quadratic gives the middle factor.
// 0 and infinity come out as numbers that round to them.
// fit cbrt(x): cbrt_p[6] cbrt_q[3]
HALF16_KERNEL(cbrt, x) {
  const F a = min(magnitude(x), 0x1p60f);
  const binade<F> nearest(a);
  const F exponent = nearest.exponent();
  const nearest_exponent<F> k(exponent, F(1.0f / 3));
  const F j = fma(k.value(), -3, exponent);
  const F m_less_one = fma(a, inverse_of_power(nearest.power), -1);
  return (polynomial<cbrt_p>(m_less_one) * (polynomial<cbrt_q>(j) * k.power())) | sign_of(x);
}
// For x = 2^e m, a third of the pieces goes with each value of e modulo 3.
// fit 32 pieces of degree 2
HALF16_PIECES(cbrt, x) {
  const F e = exponent_part(x);
  const F m = significand_part(magnitude(x));
  constexpr float third = piece_count<Table> / 3.0f;
  const F index = fma(e, third, nearest_integer<F>(m, int(third) - 1).shifted);
  return scaled(piecewise<Table>(index, m), e * (1.0f / 3)) | sign_of(x);
}

}  // namespace h16::detail
