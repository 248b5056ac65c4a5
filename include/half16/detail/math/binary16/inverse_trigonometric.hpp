// Each function serves radians and half turns: `right` is a right angle in the unit that P was fitted for.
#pragma once

#include "pieces.hpp"

namespace h16::detail {

inline constexpr float half_pi = 0x1.921fb6p+0f;

// Above 1/2, asin(a) = pi/2 - 2 asin(sqrt((1 - a) / 2)). There, and only there, (1 - a) / 2 < a^2.
template <class P, class F>
HALF16_INLINE constexpr F arcsine(float right, const F& x) {
  const F a = magnitude(x);
  const F square = min(a * a, fma(a, -0.5f, 0.5f));
  const F y = sqrt(square) * polynomial<P>(square);
  return F::select(a > 0.5f, fma(y, -2, right), y) | sign_of(x);
}

// acos(a) / sqrt(1 - a) is smooth on [0, 1], and acos(-a) = pi - acos(a).
template <class P, class F>
HALF16_INLINE constexpr F arccosine(float right, const F& x) {
  const F distance = 1 - magnitude(x);
  const F y = sqrt(distance) * polynomial<P>(distance);
  return F::select(x < 0, 2 * right - y, y);
}

// Above 1, atan(a) = pi/2 - atan(1 / a).
template <class P, class F>
HALF16_INLINE constexpr F arctangent(float right, const F& x) {
  const F a = magnitude(x);
  const F y = odd_polynomial<P>(min(a, 1) / max(a, 1));
  return F::select(a > 1, right - y, y) | sign_of(x);
}

// Sixteen doublings reach from the offset to where the result has stopped changing.
template <class Table, class F>
HALF16_INLINE F arctangent_in_pieces(const F& x) {
  const F a = min(magnitude(x), 4000);
  return widening_pieces<Table, 1>(a + 0.125f, a) | sign_of(x);
}

// fit asin(x): asin_p[5]
HALF16_KERNEL(asin, x) { return arcsine<asin_p>(half_pi, x); }
// fit 32 pieces of degree 3
HALF16_PIECES(asin, x) { return x * unit_pieces<Table, at_zero::unchanged>(x); }

// fit asin(x) / pi: asinpi_p[5]
HALF16_KERNEL(asinpi, x) { return arcsine<asinpi_p>(0.5f, x); }
// fit 32 pieces of degree 3
HALF16_PIECES(asinpi, x) { return x * unit_pieces<Table, at_zero::unchanged>(x); }

// fit acos(x): acos_p[7]
HALF16_KERNEL(acos, x) { return arccosine<acos_p>(half_pi, x); }
// acos(x) = pi/2 - asin(x)
// fit 32 pieces of degree 3
HALF16_PIECES(acos, x) { return fnma(x, unit_pieces<Table, at_zero::unchanged>(x), half_pi); }

// fit acos(x) / pi: acospi_p[7]
HALF16_KERNEL(acospi, x) { return arccosine<acospi_p>(0.5f, x); }
// fit 32 pieces of degree 3
HALF16_PIECES(acospi, x) { return fnma(x, unit_pieces<Table, at_zero::unchanged>(x), 0.5f); }

// fit atan(x): atan_p[7]
HALF16_KERNEL(atan, x) { return arctangent<atan_p>(half_pi, x); }
// fit 32 pieces of degree 4
HALF16_PIECES(atan, x) { return arctangent_in_pieces<Table>(x); }

// fit atan(x) / pi: atanpi_p[7]
HALF16_KERNEL(atanpi, x) { return arctangent<atanpi_p>(0.5f, x); }
// fit 32 pieces of degree 4
HALF16_PIECES(atanpi, x) { return arctangent_in_pieces<Table>(x); }

}  // namespace h16::detail
