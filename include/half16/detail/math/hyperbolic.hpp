// The hyperbolic functions and their inverses. All work on a = |x|.
#pragma once

#include "exp.hpp"
#include "log.hpp"

namespace h16::detail {

// With a = k ln(2) + r, the addition formulas need sinh and cosh of k ln(2), which are (2^k -+ 2^-k) / 2.
template <class F>
struct hyperbolic {
  HALF16_INLINE constexpr explicit hyperbolic(const F& x) {
    const exponential<F> split(at_most(magnitude(x), 20), log2_e);
    const F inverse = subtract_bits(add_bits(F(1), F(1)), split.power);
    twice_sinh = split.power - inverse;
    twice_cosh = split.power + inverse;
    rest = split.rest;
  }

  // (even cosh(r) + odd sinh(r)) / 2
  template <class Even, class Odd>
  HALF16_INLINE constexpr F mix(const F& even, const F& odd) const {
    const F square = rest * rest;
    return fused(polynomial<Even>(square), even, polynomial<Odd>(square) * (rest * odd));
  }

  F twice_sinh;
  F twice_cosh;
  F rest;
};

// fit sinh(x): sinh_even[3] sinh_odd[3]
HALF16_KERNEL(sinh, x) {
  const hyperbolic<F> k(x);
  return k.template mix<sinh_even, sinh_odd>(k.twice_sinh, k.twice_cosh) | sign_of(x);
}

// fit cosh(x): cosh_even[3] cosh_odd[3]
HALF16_KERNEL(cosh, x) {
  const hyperbolic<F> k(x);
  return k.template mix<cosh_even, cosh_odd>(k.twice_cosh, k.twice_sinh);
}

// tanh rounds to 1 from 4.51 on.
// fit tanh(x): tanh_p[4] tanh_q[4] pieces
HALF16_KERNEL(tanh, x) { return odd_rational<tanh_p, tanh_q>(clamp(x, -4.625f, 4.625f)); }

// log(a + sqrt(a^2 + 1)), less the 1 that would swamp a small a. The limit keeps infinity from dividing itself.
// fit asinh(x): asinh_p[3]
HALF16_KERNEL(asinh, x) {
  const F a = magnitude(x);
  const F square = at_most(a * a, 0x1p40f);
  return logarithm_of_one_plus<asinh_p>(ln_2, a + square / (root(square + 1) + 1)) | sign_of(x);
}

// fit acosh(x): acosh_p[3]
HALF16_KERNEL(acosh, x) {
  const F excess = x - 1;
  return logarithm_of_one_plus<acosh_p>(ln_2, excess + root(excess * (magnitude(x) + 1)));
}

// log((1 + a) / (1 - a)) / 2
// fit atanh(x): atanh_p[3]
HALF16_KERNEL(atanh, x) {
  const F a = magnitude(x);
  return logarithm_of_one_plus<atanh_p>(ln_2 / 2, (a + a) / (1 - a)) | sign_of(x);
}

}  // namespace h16::detail
