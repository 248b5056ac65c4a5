// b^x = 2^k 2^r, with k the integer nearest x log2(b), so that |r| <= 1/2.
// Each function first limits x to where its result has stopped changing.
#pragma once

#include "polynomial.hpp"

namespace h16::detail {

inline constexpr float log2_e = 0x1.715476p+0f;
inline constexpr float log2_10 = 0x1.a934fp+1f;

// x * factor = k + rest, and power is 2^k. The product is not rounded.
template <class F>
struct exponential {
  HALF16_INLINE constexpr exponential(const F& x, const F& factor) {
    const nearest_exponent<F> k(x, factor);
    power = k.power();
    rest = fused(x, factor, k.negated());
  }

  template <class P>
  HALF16_INLINE constexpr F evaluate() const {
    return power * polynomial<P>(rest);
  }

  // 2^k (2^r - 1) + (2^k - 1) does not cancel near 0.
  template <class P>
  HALF16_INLINE constexpr F minus_one() const {
    return fused(rest * polynomial<P>(rest), power, power - 1);
  }

  F power;
  F rest;
};

template <class P, class F>
HALF16_INLINE constexpr F power_of(float log2_base, const F& x) {
  return exponential<F>(clamp(x, -26 / log2_base, 17 / log2_base), log2_base).template evaluate<P>();
}

template <class P, class F>
HALF16_INLINE constexpr F power_minus_one(float log2_base, const F& x) {
  return exponential<F>(clamp(x, -13 / log2_base, 17 / log2_base), log2_base).template minus_one<P>() | sign_of(x);
}

// fit exp(x): exp_p[6]
HALF16_KERNEL(exp, x) { return power_of<exp_p>(log2_e, x); }

// fit exp2(x): exp2_p[6]
HALF16_KERNEL(exp2, x) { return power_of<exp2_p>(1, x); }

// fit exp10(x): exp10_p[6]
HALF16_KERNEL(exp10, x) { return power_of<exp10_p>(log2_10, x); }

// fit expm1(x): expm1_p[5]
HALF16_KERNEL(expm1, x) { return power_minus_one<expm1_p>(log2_e, x); }

// fit exp2(x) - 1: exp2m1_p[6]
HALF16_KERNEL(exp2m1, x) { return power_minus_one<exp2m1_p>(1, x); }

// fit exp10(x) - 1: exp10m1_p[6]
HALF16_KERNEL(exp10m1, x) { return power_minus_one<exp10m1_p>(log2_10, x); }

}  // namespace h16::detail
