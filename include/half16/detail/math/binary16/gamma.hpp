// The gamma function and its logarithm. Both reflect a negative x: gamma(-a) = -pi / (sin(pi a) a gamma(a)).
#pragma once

#include "log.hpp"
#include "trigonometric.hpp"

namespace h16::detail {

// a (a - 1) (a - 2) ..., as far as the factors exceed 1.
template <int Factors, class F>
HALF16_INLINE constexpr F falling_product(const F& a) {
  if constexpr (Factors == 1) {
    return max(a, 1);
  } else {
    return falling_product<Factors - 1>(a) * max(a - (Factors - 1), 1);
  }
}

// gamma(1 + a) is the falling product times gamma(1 + frac(a)), whose reciprocal is close to a polynomial.
// From |x| = 13 on, every result is infinite, 0 or NaN.
// fit gamma(x): tgamma_p[9]
HALF16_KERNEL(tgamma, x) {
  const F limited = limited_to(x, -13, 13);
  const F a = magnitude(limited);
  const F centred = a - 0.5f;
  const F reciprocal = polynomial<tgamma_p>(centred - nearest_integer<F>(centred).value());
  const F product = falling_product<12>(a);
  const F sine = sinpi_kernel::evaluate(x) * inverse_pi;
  const auto negative = x < 0;
  const F y = F::select(negative, reciprocal, product) / F::select(negative, sine * product, limited * reciprocal);
  return F::select(negative & (sine == 0), F::nan(), y);
}
// 1 / gamma(x) is smooth, and has a factor t = x - k near each integer k <= 0. A piece goes with each k, but the first
// serves all that round to 0.
// fit 32 pieces of degree 6
HALF16_PIECES(tgamma, x) {
  const F limited = min(x, 10);
  const nearest_integer<F> k(limited);
  const F t = limited - k.value();
  const F reciprocal = max(t, limited) * piecewise<Table>(max(k.shifted, k.shift - 14), t);
  return F::select((x < 0) & (t == 0), F::nan(), (k.odd_sign() | 1) / reciprocal);
}

// |sin(pi x)| / pi is smooth in f (1 - f), for the distance f to the nearest integer.
template <class F>
HALF16_INLINE constexpr F sine_over_pi(const F& x) {
  const F f = magnitude(x - nearest_integer<F>(x).value());
  const F u = fnma(f, f, f);
  return u * polynomial<lgamma_sine>(u);
}

// On [1, 4] the zeros at 1 and 2 are factored out. Below that, lgamma(a) = lgamma(1 + a) - log(a). Above it is
// Stirling's series.
// fit lgamma(x)[0]: lgamma_p[4] lgamma_q[4] lgamma_stirling[4] lgamma_log[4] lgamma_sine[4]
HALF16_KERNEL(lgamma, x) {
  const F a = magnitude(x);
  const F log_a = logarithm_of_any<lgamma_log>(ln_2, a);
  const auto below_one = a < 1;
  const F u = F::select(below_one, a, a - 1);
  const F middle = u * (u - 1) * (polynomial<lgamma_p>(u) / polynomial<lgamma_q>(u));
  const F large = fma(a - 0.5f, log_a - 1, polynomial<lgamma_stirling>(1 / a));
  const F positive = F::select(a < 4, middle - F::select(below_one, log_a, 0), large) + 0;
  const F reflected = -logarithm_of_any<lgamma_log>(ln_2, a * sine_over_pi(a)) - positive;
  return F::select((x < 0) & (a < F::infinity()), reflected, positive);
}
// With the pieces as g = lgamma(1 + a), it is g - log(x) above 0, and -g - log(|sin(pi x)| / pi) below.
// fit 32 pieces of degree 5
HALF16_PIECES(lgamma, x) {
  const F a = min(magnitude(x), 9000);
  const F w = F::select(x < 0, sine_over_pi(a), x);
  const F g = widening_pieces<Table, 1>(a + 0.25f, a) ^ sign_of(x);
  const binade<F> nearest(w);
  const F s = (w - nearest.power) / (w + nearest.power);
  const F rest = fnma(exponent_part(nearest.power), ln_2, g);
  return where_positive<at_zero::infinity>(w, fnma(polynomial<lgamma_log>(s * s), s, rest));
}

}  // namespace h16::detail
