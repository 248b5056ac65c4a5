// cbrt(2^(3k + j) m) = 2^k cbrt(2^j) cbrt(m). As j is -1, 0 or 1, a quadratic gives the middle factor.
#pragma once

#include "log.hpp"

namespace h16::detail {

// fit cbrt(x): cbrt_p[7] cbrt_q[3]
HALF16_KERNEL(cbrt, x) {
  const F a = magnitude(x);
  const binade<F> split(a);
  const nearest_exponent<F> k(split.exponent, F(1.0f / 3));
  const F j = fused(k.value(), -3, split.exponent);
  const F y = polynomial<cbrt_p>(split.mantissa - 1) * (polynomial<cbrt_q>(j) * k.power());
  return F::select((a > 0) & (a < F::infinity()), y | sign_of(x), x);
}

}  // namespace h16::detail
