// The hyperbolic functions and their inverses.
#pragma once

#include "exp.hpp"
#include "log.hpp"

namespace h16::detail {

// With |x| = k ln(2) + r, the addition formulas need sinh and cosh of k ln(2), which are (2^k -+ 2^-k) / 2.
template <class F>
struct hyperbolic {
  HALF16_INLINE constexpr explicit hyperbolic(const F& x) {
    const exponential<F> split(min(magnitude(x), 20), log2_e);
    const F inverse = inverse_of_power(split.power);
    twice_sinh = split.power - inverse;
    twice_cosh = split.power + inverse;
    rest = split.rest;
  }

  // (even cosh(r) + odd sinh(r)) / 2
  template <class Even, class Odd>
  HALF16_INLINE constexpr F mix(const F& even, const F& odd) const {
    const F square = rest * rest;
    return fma(polynomial<Even>(square), even, polynomial<Odd>(square) * (rest * odd));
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
// fit 32 pieces of degree 3
HALF16_PIECES(sinh, x) {
  constexpr float end = 11.8125f;  // Past overflow.
  const F a = min(magnitude(x), end);
  return x * equal_pieces<Table>(a, 0, end, a);
}

// fit cosh(x): cosh_even[3] cosh_odd[3]
HALF16_KERNEL(cosh, x) {
  const hyperbolic<F> k(x);
  return k.template mix<cosh_even, cosh_odd>(k.twice_cosh, k.twice_sinh);
}
// fit 32 pieces of degree 3
HALF16_PIECES(cosh, x) {
  constexpr float end = 11.8125f;
  const F a = min(magnitude(x), end);
  return equal_pieces<Table>(a, 0, end, a);
}

// tanh rounds to 1 from 4.51 on.
// fit tanh(x): tanh_p[4] tanh_q[4] cubics
HALF16_KERNEL(tanh, x) { return odd_rational<tanh_p, tanh_q>(limited_to(x, -4.625f, 4.625f)); }
// fit 32 pieces of degree 3
HALF16_PIECES(tanh, x) { return odd_pieces<Table>(x, 4.53125f); }

// log(w), for w = a + sqrt(a^2 + 1) and a = |x|. Near 1, (w - 1) / (w + 1) is a / (sqrt(a^2 + 1) + 1), which does not
// cancel.
// fit asinh(x): asinh_p[3]
HALF16_KERNEL(asinh, x) {
  const F a = magnitude(x);
  const F hypotenuse = sqrt(fma(a, a, 1));
  const F w = a + hypotenuse;
  const binade<F> nearest(w);
  const auto near_one = nearest.power == 1;
  const F s = F::select(near_one, a, w - nearest.power) / (F::select(near_one, hypotenuse, w) + nearest.power);
  return log_of_ratio<asinh_p>(ln_2, nearest, s) | sign_of(x);
}
// fit 32 pieces of degree 5
HALF16_PIECES(asinh, x) {
  const F a = min(magnitude(x), 65504);
  return x * widening_pieces<Table, 1>(a + 1, a);
}

template <>
struct usual_inputs<asinh_kernel> : magnitude_below<binary16::infinity> {
  template <class F>
  HALF16_INLINE static constexpr F fix_up(const F& x, const F& y) {
    return F::select(magnitude(x) < F::infinity(), y, x);
  }
};

// fit acosh(x): acosh_p[3]
HALF16_KERNEL(acosh, x) { return logarithm_of_one_plus<acosh_p>(ln_2, (x - 1) + sqrt(fma(x, x, -1))); }
// fit 32 pieces of degree 5
HALF16_PIECES(acosh, x) {
  const F u = x - 1;
  return where_positive<at_zero::zero>(u, widening_pieces<Table, 0>(u, u));
}

template <>
struct usual_inputs<acosh_kernel> : input_range<binary16::one, binary16::infinity - 1> {
  template <class F>
  HALF16_INLINE static constexpr F fix_up(const F& x, const F& y) {
    return F::select(x < 1, F::nan(), F::select(x < F::infinity(), y, x));
  }
};

// log((1 + x) / (1 - x)) / 2, with one division for that quotient and the logarithm's own.
// fit atanh(x): atanh_p[3]
HALF16_KERNEL(atanh, x) {
  const binade<F> nearest(1 + x, 1 - x);
  const F sum = nearest.power + 1;
  const F difference = nearest.power - 1;
  return log_of_ratio<atanh_p>(ln_2 / 2, nearest, (x * sum - difference) / fnma(x, difference, sum));
}
// fit 32 pieces of degree 3
HALF16_PIECES(atanh, x) { return x * unit_pieces<Table, at_zero::infinity>(x); }

template <>
struct usual_inputs<atanh_kernel> : inside_unit {};

}  // namespace h16::detail
