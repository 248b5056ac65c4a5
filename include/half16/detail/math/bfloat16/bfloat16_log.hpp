// bfloat16's logarithms and the inverse hyperbolic functions. log2(2^e m) = e + 2 atanh(s) / ln(2), for
// s = (m - 1) / (m + 1) and m in [sqrt(1/2), sqrt(2)).
#pragma once

#include "bfloat16_exp.hpp"

namespace h16::detail {
namespace bf {

// Set in the low bits of 2^23, the exponent field counts ones.
template <class F>
HALF16_INLINE constexpr F exponent_of_power(const F& power) {
  constexpr auto unit = typename F::scalar(F::format::least_normal);
  return (power.template shifted_right<F::format::fraction_bits>() | unit) - (unit + F::format::bias);
}

// For a positive and finite x.
// approximate log2_slope[3, 8] from 0 to 0.02944: 2 * atanh(sqrt(v)) / (sqrt(v) * log(2))
template <class F>
HALF16_INLINE constexpr F log2_within(const F& x) {
  const F power = binade<F>(x).power;
  const F s = (x - power) / (x + power);
  return fma(polynomial<log2_slope>(s * s), s, exponent_of_power(power));
}

template <class F>
HALF16_INLINE constexpr F log2_of_any(const F& x) {
  return with_log_limits(x, log2_within(x));
}

// 1 + x loses the low bits of a small x, so it only picks the binade.
template <class F>
HALF16_INLINE constexpr F log2_of_one_plus(const F& x) {
  const F sum = x + 1;
  const F power = binade<F>(sum).power;
  const F s = (x - (power - 1)) / (x + (power + 1));
  return with_log_limits(sum, fma(polynomial<log2_slope>(s * s), s, exponent_of_power(power)) | sign_of(x));
}

template <class F>
HALF16_INLINE constexpr F log_of_one_plus(const F& x) {
  return log2_of_one_plus(x) * constant<F>(exact_ln_2);
}

using log_sizes = sizes<-118, 126>;

struct log_inputs : log_sizes {
  static constexpr bool has_fix_up = true;

  template <class Raw>
  HALF16_INLINE static constexpr auto needs_fix_up(const Raw& x) {
    return x.outside(power_bits(-118), power_bits(126));
  }
  template <class F>
  HALF16_INLINE static constexpr F fix_up(const F& x, const F& y) {
    return with_log_limits(x, y);
  }
};

}  // namespace bf

HALF16_BFLOAT16(log, (x), bf::log_inputs) { return bf::log2_within(x) * bf::constant<F>(exact_ln_2); }
HALF16_BFLOAT16(log2, (x), bf::log_inputs) { return bf::log2_within(x); }
HALF16_BFLOAT16(log10, (x), bf::log_inputs) { return bf::log2_within(x) * bf::constant<F>(1 / bf::exact_log2_10); }

HALF16_BFLOAT16(log1p, (x), bf::log_sizes) { return bf::roughly(bf::log_of_one_plus(x)); }
HALF16_BFLOAT16(log2p1, (x), bf::log_sizes) { return bf::roughly(bf::log2_of_one_plus(x)); }
HALF16_BFLOAT16(log10p1, (x), bf::log_sizes) {
  return bf::roughly(bf::log2_of_one_plus(x) * bf::constant<F>(1 / bf::exact_log2_10));
}

// log(a + sqrt(a^2 + 1)), with the 1 taken out of the root so that nothing cancels.
HALF16_BFLOAT16(asinh, (x), bf::sizes<-118, 60>) {
  const F a = magnitude(x);
  const F excess = F::select(a < F::infinity(), a * a / (sqrt(fma(a, a, 1)) + 1), 0);
  return bf::roughly(bf::log_of_one_plus(a + excess) | sign_of(x));
}

HALF16_BFLOAT16(acosh, (x), bf::sizes<-126, 60>) {
  return bf::roughly(F::select(x < 1, F::nan(), bf::log_of_one_plus((x - 1) + sqrt(fma(x, x, -1)))));
}

HALF16_BFLOAT16(atanh, (x), bf::not_tiny) {
  const F a = magnitude(x);
  return bf::roughly((bf::log_of_one_plus((a + a) / (1 - a)) * 0.5f) | sign_of(x));
}

// The odds of the likelier outcome are 1 + |2x - 1| / min(x, 1 - x). Adding 0 turns -0 into +0.
HALF16_BFLOAT16(logit, (x), bf::not_tiny) {
  const F lead = fma(x, 2, -1);
  return bf::roughly(bf::log_of_one_plus(magnitude(lead) / (min(x, 1 - x) + 0)) | sign_of(lead));
}

}  // namespace h16::detail
