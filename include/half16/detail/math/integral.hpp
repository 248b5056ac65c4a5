// Rounding to a whole number. The result keeps the sign of x, zeros too.
#pragma once

#include "polynomial.hpp"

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

}  // namespace h16::detail
