// log(2^e m) = e log(2) + 2 atanh((m - 1) / (m + 1)), with m in [sqrt(1/2), sqrt(2)).
#pragma once

#include "polynomial.hpp"

namespace h16::detail {

inline constexpr float ln_2 = 0x1.62e43p-1f;
inline constexpr float log10_2 = 0x1.344136p-2f;

// A positive, finite x as 2^exponent * mantissa.
template <class F>
struct binade {
  HALF16_INLINE constexpr explicit binade(const F& x) {
    using format = typename F::format;
    const F start = 0x1.6a09e6p-1f;
    const F moved = add_bits(x, subtract_bits(F(1), start));
    mantissa = add_bits(moved & F::from_bits(format::fraction), start);
    // Set in the low bits of 2^23, the exponent field counts ones.
    constexpr auto unit = typename F::scalar(format::least_normal);
    exponent = (moved.template shifted_right<format::fraction_bits>() | unit) - (unit + format::bias);
  }

  F exponent;
  F mantissa;
};

// offset + log(1 + r), in the base that P was fitted for.
template <class P, class F>
HALF16_INLINE constexpr F log_near_one(const F& r, const F& offset) {
  const F s = r / (r + 2);
  return fused(polynomial<P>(s * s), s, offset);
}

// Puts right a logarithm y of an x that was 0, negative, infinite or NaN.
template <class F>
HALF16_INLINE constexpr F with_log_limits(const F& x, const F& y) {
  return F::select(x > 0, fused(x, 0x1p-100f, y), F::select(x == 0, -F::infinity(), F::nan()));
}

// The base is the one in which 2 has the logarithm log_2.
template <class P, class F>
HALF16_INLINE constexpr F logarithm(float log_2, const F& x) {
  const binade<F> split(x);
  return with_log_limits(x, log_near_one<P>(split.mantissa - 1, split.exponent * log_2));
}

// Near 0, x itself is m - 1, with the low bits that 1 + x has lost.
template <class P, class F>
HALF16_INLINE constexpr F logarithm_of_one_plus(float log_2, const F& x) {
  const F sum = x + 1;
  const binade<F> split(sum);
  const F r = F::select(split.exponent == 0, x, split.mantissa - 1);
  return with_log_limits(sum, log_near_one<P>(r, split.exponent * log_2));
}

// fit log(x): log_p[3]
HALF16_KERNEL(log, x) { return logarithm<log_p>(ln_2, x); }

// fit log2(x): log2_p[3]
HALF16_KERNEL(log2, x) { return logarithm<log2_p>(1, x); }

// fit log10(x): log10_p[3]
HALF16_KERNEL(log10, x) { return logarithm<log10_p>(log10_2, x); }

// fit log1p(x): log1p_p[3]
HALF16_KERNEL(log1p, x) { return logarithm_of_one_plus<log1p_p>(ln_2, x) | sign_of(x); }

// fit log2(1 + x): log2p1_p[3]
HALF16_KERNEL(log2p1, x) { return logarithm_of_one_plus<log2p1_p>(1, x) | sign_of(x); }

// fit log10(1 + x): log10p1_p[3]
HALF16_KERNEL(log10p1, x) { return logarithm_of_one_plus<log10p1_p>(log10_2, x) | sign_of(x); }

}  // namespace h16::detail
