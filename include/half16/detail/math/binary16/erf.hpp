// The error function and its relatives.
#pragma once

#include "exp.hpp"
#include "log.hpp"

namespace h16::detail {

// erf rounds to 1 from 2.6 on.
// fit erf(x): erf_p[4] erf_q[4] cubics
HALF16_KERNEL(erf, x) { return odd_rational<erf_p, erf_q>(limited_to(x, -2.625f, 2.625f)); }
// fit 32 pieces of degree 3
HALF16_PIECES(erf, x) { return odd_pieces<Table>(x, 2.625f); }

// The logarithm of the tail is nearly a parabola. erfc(-a) = 2 - erfc(a), and erfc(4) rounds to 0.
// fit erfc(x): erfc_p[10]
HALF16_KERNEL(erfc, x) {
  const F tail = exponential<F>(polynomial<erfc_p>(min(magnitude(x), 4))).template evaluate<exp2_p>();
  return F::select(x < 0, 2 - tail, tail);
}
// fit 32 pieces of degree 3
HALF16_PIECES(erfc, x) {
  const F tail = tail_pieces<Table>(x, 4.0625f);
  return F::select(x < 0, 2 - tail, tail);
}

// erfinv(x) / x is smooth in log2(1 - x^2), which is above -11 for every x short of 1.
// fit erfinv(x): erfinv_p[8]
HALF16_KERNEL(erfinv, x) { return x * polynomial<erfinv_p>(logarithm<log2_p>(1, fnma(x, x, 1))); }
// fit 32 pieces of degree 3
HALF16_PIECES(erfinv, x) { return x * unit_pieces<Table, at_zero::infinity>(x); }

template <>
struct usual_inputs<erfinv_kernel> : inside_unit {};

}  // namespace h16::detail
