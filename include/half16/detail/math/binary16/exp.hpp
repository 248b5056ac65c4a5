// b^x = 2^k 2^r, with k the integer nearest x log2(b), so that |r| <= 1/2.
#pragma once

#include "pieces.hpp"

namespace h16::detail {

inline constexpr float log2_e = 0x1.715476p+0f;
inline constexpr float log2_10 = 0x1.a934fp+1f;

// x * factor = k + rest, and power is 2^k. The product is not rounded.
template <class F>
struct exponential {
  HALF16_INLINE constexpr exponential(const F& x, const F& factor) {
    const nearest_exponent<F> k(x, factor);
    power = k.power();
    rest = fma(x, factor, k.negated());
  }

  HALF16_INLINE constexpr explicit exponential(const F& x) {
    const nearest_exponent<F> k(x);
    power = k.power();
    rest = x - k.value();
  }

  template <class P>
  HALF16_INLINE constexpr F evaluate() const {
    return power * polynomial<P>(rest);
  }

  // 2^k (2^r - 1) + (2^k - 1) does not cancel near 0.
  template <class P>
  HALF16_INLINE constexpr F minus_one() const {
    return fma(rest * polynomial<P>(rest), power, power - 1);
  }

  F power;
  F rest;
};

// Within this range 2^k fits a float. Beyond it, every result is 0 or overflows.
struct below_32 : magnitude_below<0x5000> {
  template <class F>
  HALF16_INLINE static constexpr F fix_up(const F& x, const F& y) {
    return F::select(magnitude(x) < 32, y, max(x, 0) * 0x1p16f);
  }
};

// Limits x to where the result has stopped changing.
template <class P, class F>
HALF16_INLINE constexpr F power_minus_one(float log2_base, const F& x) {
  return exponential<F>(limited_to(x, -13 / log2_base, 17 / log2_base), log2_base).template minus_one<P>() | sign_of(x);
}

// Here k counts pieces, each of which covers an equal part of a binade. The floor keeps subnormal floats away.
template <class Table, class F>
HALF16_INLINE F power_in_pieces(float log2_base, const F& x) {
  const F shift = nearest_integer<F>::shift / piece_count<Table>;
  const F floored = max(x, -32);
  const F shifted = fma(floored, log2_base, shift);
  const F k = shifted - shift;
  return scaled(piecewise<Table>(shifted, fnma(floored, log2_base, k)), k);
}

// fit exp(x): exp_p[6] cubics
HALF16_KERNEL(exp, x) { return exponential<F>(x, log2_e).template evaluate<exp_p>(); }
// fit 32 pieces of degree 2
HALF16_PIECES(exp, x) { return power_in_pieces<Table>(log2_e, x); }

// fit exp2(x): exp2_p[6] cubics
HALF16_KERNEL(exp2, x) { return exponential<F>(x).template evaluate<exp2_p>(); }
// fit 32 pieces of degree 2
HALF16_PIECES(exp2, x) { return power_in_pieces<Table>(1, x); }

// fit exp10(x): exp10_p[6] cubics
HALF16_KERNEL(exp10, x) { return exponential<F>(x, log2_10).template evaluate<exp10_p>(); }
// fit 32 pieces of degree 2
HALF16_PIECES(exp10, x) { return power_in_pieces<Table>(log2_10, x); }

template <>
struct usual_inputs<exp_kernel> : below_32 {};
template <>
struct usual_inputs<exp2_kernel> : below_32 {};
template <>
struct usual_inputs<exp10_kernel> : below_32 {};

// fit expm1(x): expm1_p[5]
HALF16_KERNEL(expm1, x) { return power_minus_one<expm1_p>(log2_e, x); }

// fit exp2(x) - 1: exp2m1_p[6]
HALF16_KERNEL(exp2m1, x) { return power_minus_one<exp2m1_p>(1, x); }

// fit exp10(x) - 1: exp10m1_p[6]
HALF16_KERNEL(exp10m1, x) { return power_minus_one<exp10m1_p>(log2_10, x); }

}  // namespace h16::detail
