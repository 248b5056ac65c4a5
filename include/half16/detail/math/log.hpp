// log(2^e m) = e log(2) + 2 atanh((m - 1) / (m + 1)), with m in [sqrt(1/2), sqrt(2)).
#pragma once

#include "polynomial.hpp"

namespace h16::detail {

inline constexpr float ln_2 = 0x1.62e43p-1f;
inline constexpr float log10_2 = 0x1.344136p-2f;

// The power of two, 2^exponent, that is nearest a positive and finite x by ratio.
template <class F>
struct binade {
  HALF16_INLINE constexpr explicit binade(const F& x) {
    using format = typename F::format;
    constexpr auto to_next = format::one - bit_cast<typename F::bits>(typename F::scalar(0x1.6a09e6p-1f));
    power = add_bits(x, F::from_bits(to_next)) & F::infinity();
    // Set in the low bits of 2^23, the exponent field counts ones.
    constexpr auto unit = typename F::scalar(format::least_normal);
    exponent = (power.template shifted_right<format::fraction_bits>() | unit) - (unit + format::bias);
  }

  F power;
  F exponent;
};

// offset + log((1 + s) / (1 - s)), in the base that P was fitted for.
template <class P, class F>
HALF16_INLINE constexpr F log_of_ratio(const F& s, const F& offset) {
  return fused(polynomial<P>(s * s), s, offset);
}

// Puts right a logarithm y of an x that was 0, negative, infinite or NaN.
template <class F>
HALF16_INLINE constexpr F with_log_limits(const F& x, const F& y) {
  return F::select(x > 0, F::select(x < F::infinity(), y, x), F::select(x == 0, -F::infinity(), F::nan()));
}

// The base is the one in which 2 has the logarithm log_2.
template <class P, class F>
HALF16_INLINE constexpr F logarithm_of_positive(float log_2, const F& x) {
  const binade<F> nearest(x);
  const F offset = log_2 == 1 ? nearest.exponent : nearest.exponent * log_2;
  return log_of_ratio<P>((x - nearest.power) / (x + nearest.power), offset);
}

template <class P, class F>
HALF16_INLINE constexpr F logarithm(float log_2, const F& x) {
  return with_log_limits(x, logarithm_of_positive<P>(log_2, x));
}

// 1 + x loses the low bits of a small x, so it only picks the binade.
template <class P, class F>
HALF16_INLINE constexpr F logarithm_of_one_plus(float log_2, const F& x) {
  const F sum = x + 1;
  const binade<F> nearest(sum);
  return with_log_limits(
      sum, log_of_ratio<P>((x - (nearest.power - 1)) / (x + (nearest.power + 1)), nearest.exponent * log_2));
}

struct log_domain : positive_and_finite {
  template <class F>
  HALF16_INLINE static constexpr F mend(const F& x, const F& y) {
    return with_log_limits(x, y);
  }
};

// fit log(x): log_p[3] pieces
HALF16_KERNEL(log, x) { return logarithm_of_positive<log_p>(ln_2, x); }

// fit log2(x): log2_p[3] pieces
HALF16_KERNEL(log2, x) { return logarithm_of_positive<log2_p>(1, x); }

// fit log10(x): log10_p[3] pieces
HALF16_KERNEL(log10, x) { return logarithm_of_positive<log10_p>(log10_2, x); }

template <>
struct usual_inputs<log_kernel> : log_domain {};
template <>
struct usual_inputs<log2_kernel> : log_domain {};
template <>
struct usual_inputs<log10_kernel> : log_domain {};

// fit log1p(x): log1p_p[3]
HALF16_KERNEL(log1p, x) { return logarithm_of_one_plus<log1p_p>(ln_2, x) | sign_of(x); }

// fit log2(1 + x): log2p1_p[3]
HALF16_KERNEL(log2p1, x) { return logarithm_of_one_plus<log2p1_p>(1, x) | sign_of(x); }

// fit log10(1 + x): log10p1_p[3]
HALF16_KERNEL(log10p1, x) { return logarithm_of_one_plus<log10p1_p>(log10_2, x) | sign_of(x); }

}  // namespace h16::detail
