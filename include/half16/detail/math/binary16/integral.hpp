// Whole numbers from x. A rounding keeps the sign of x, zeros too.
#pragma once

#include "../polynomial.hpp"

namespace h16::detail {

template <class F>
HALF16_INLINE constexpr F rounded_down(const F& x) {
  const F k = nearest_integer<F>(x).value();
  return F::select(k > x, k - 1, k);
}

HALF16_KERNEL(roundeven, x) { return nearest_integer<F>(x).value() | sign_of(x); }
HALF16_KERNEL(floor, x) { return rounded_down(x) | sign_of(x); }
HALF16_KERNEL(ceil, x) { return magnitude(rounded_down(-x)) | sign_of(x); }
HALF16_KERNEL(trunc, x) { return rounded_down(magnitude(x)) | sign_of(x); }
HALF16_KERNEL(round, x) { return rounded_down(magnitude(x) + 0.5f) | sign_of(x); }

HALF16_KERNEL(modf_fraction, x) {
  const F a = magnitude(x);
  return F::select(a == F::infinity(), 0, magnitude(a - rounded_down(a))) | sign_of(x);
}

// Every half is a normal float. Set in the low bits of 2^23, its exponent field counts ones.
HALF16_KERNEL(logb, x) {
  constexpr auto unit = typename F::scalar(F::format::least_normal);
  const F a = magnitude(x);
  const F exponent = (a.template shifted_right<F::format::fraction_bits>() | unit) - (unit + F::format::bias);
  return F::select(a == 0, -F::infinity(), F::select(a < F::infinity(), exponent, a));
}

}  // namespace h16::detail
