// bfloat16's gamma function and its logarithm. A negative x is reflected: gamma(-a) = -pi / (sin(pi a) a gamma(a)).
#pragma once

#include "bfloat16_pow.hpp"
#include "bfloat16_trigonometric.hpp"

namespace h16::detail {
namespace bf {

// On [1, 4] the zeros at 1 and 2 are factored out. Below that, lgamma(a) = lgamma(1 + a) - log(a). Above it is
// Stirling's series.
// approximate lgamma_middle[4/4, 8/8] from 0 to 3: lngamma(1 + v) / (v * (v - 1))
// approximate stirling[4, 10] from 0 to 0.25: lngamma(1 / v) - (1 / v - 0.5) * (-log(v) - 1)
template <class F>
HALF16_INLINE constexpr F log_gamma(const F& x, const F& sine) {
  const F a = magnitude(x);
  const F log_a = log2_of_any(a) * constant<F>(exact_ln_2);
  const auto below_one = a < 1;
  const F u = F::select(below_one, a, min(a, 4) - 1);
  const F middle = u * (u - 1) * (polynomial<lgamma_middle_above>(u) / polynomial<lgamma_middle_below>(u));
  const F large = fma(a - 0.5f, log_a - 1, polynomial<stirling>(1 / max(a, 4)));
  const F positive = F::select(a < 4, middle - F::select(below_one, log_a, 0), large) + 0;
  const F log_factor = log2_of_any(a * magnitude(sine) * constant<F>(1 / exact_pi));
  return F::select((x < 0) & (a < F::infinity()), fma(log_factor, constant<F>(-exact_ln_2), -positive), positive);
}

}  // namespace bf

// Near its zeros the reflection cancels, which leaves an absolute error.
HALF16_BFLOAT16(lgamma, (x), bf::moderate) {
  const F y = bf::log_gamma(x, bf::sine_of_half_turns(x));
  return estimate<F>{y, F::select(x < 0, 0x1p-20f / magnitude(y), 0) + 0x1p-20f};
}

// 7! is a midpoint.
HALF16_BFLOAT16(tgamma, (x), bf::moderate) {
  const F sine = bf::sine_of_half_turns(x);
  const estimate<F> size = bf::two_to_the(bf::log_gamma(x, sine) * bf::constant<F>(bf::exact_log2_e));
  const F value = bf::tidied<20>(size.value);
  const F reflected = F::select((magnitude(sine) > 0) | (x == 0), value | sign_of(sine), F::nan());
  return estimate<F>{F::select(x > 0, value, reflected), size.error + 0x1p-20f};
}

}  // namespace h16::detail
