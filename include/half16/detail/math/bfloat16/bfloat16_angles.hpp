// bfloat16's inverse trigonometric functions, each as the angle of a point, and the length of a point.
#pragma once

#include "bfloat16_kernel.hpp"

namespace h16::detail {
namespace bf {

// In the unit in which a radian is `radian`. Symmetry brings the point below the diagonal.
// approximate arctangent_slope[8, 15] from 0 to 1: atan(sqrt(v)) / sqrt(v)
template <class F>
HALF16_INLINE constexpr estimate<F> angle(const F& y, const F& x, double radian = 1) {
  const F rise = magnitude(y);
  const F run = magnitude(x);
  const auto steep = rise > run;
  const F ratio = F::select(steep, run, rise) / F::select(steep, rise, run);
  const F t = F::select(rise == run, F::select(run == 0, 0, 1), ratio);
  F slope = polynomial<arctangent_slope>(t * t);
  // A tiny t can be a midpoint, and its arctangent is below it by less than double can show.
  if constexpr (is_wide<F>) slope = min(slope, 1 - double{0x1p-44f});
  const F octant = slope * t;
  const F quadrant = F::select(steep, constant<F>(exact_pi / 2) - octant, octant);
  const F size = F::select(has_sign(x), constant<F>(exact_pi) - quadrant, quadrant);
  return {(radian == 1 ? size : size * constant<F>(radian)) | sign_of(y), 0x8p-24f};
}

// In float, an angle that may have underflowed is left open.
template <class F>
HALF16_INLINE constexpr estimate<F> angle_of_any(const F& y, const F& x, double radian) {
  const estimate<F> found = angle(y, x, radian);
  if constexpr (is_wide<F>) {
    return found;
  } else {
    const auto lost = (magnitude(found.value) < 0x1p-118f) & (magnitude(y) > 0) & (x < F::infinity());
    return {F::select(lost, 1, found.value), F::select(lost, 0.5f, found.error)};
  }
}

template <class F>
HALF16_INLINE constexpr F other_leg(const F& x) {
  return sqrt(fnma(x, x, 1));
}

}  // namespace bf

HALF16_BFLOAT16(atan2, (y, x), bf::normal) { return bf::angle_of_any(y, x, 1); }
HALF16_BFLOAT16(asin, (x), bf::not_tiny) { return bf::angle(x, bf::other_leg(x)); }
HALF16_BFLOAT16(acos, (x), bf::not_tiny) { return bf::angle(bf::other_leg(x), x); }
HALF16_BFLOAT16(atan, (x), bf::not_tiny) { return bf::angle(x, F(1)); }

HALF16_BFLOAT16(atan2pi, (y, x), bf::normal) { return bf::angle_of_any(y, x, 1 / exact_pi); }
HALF16_BFLOAT16(asinpi, (x), bf::not_tiny) { return bf::angle(x, bf::other_leg(x), 1 / exact_pi); }
HALF16_BFLOAT16(acospi, (x), bf::not_tiny) { return bf::angle(bf::other_leg(x), x, 1 / exact_pi); }
HALF16_BFLOAT16(atanpi, (x), bf::not_tiny) { return bf::angle(x, F(1), 1 / exact_pi); }

HALF16_BFLOAT16(hypot, (x, y), bf::moderate) { return hypot_kernel::evaluate(x, y); }

}  // namespace h16::detail
