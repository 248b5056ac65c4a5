// The length and the angle of a point.
#pragma once

#include "../series.hpp"

namespace h16::detail {

// Both squares are exact. An infinite side wins over a NaN.
HALF16_ESTIMATE(hypot, x, y) {
  const auto infinite = (magnitude(x) == F::infinity()) | (magnitude(y) == F::infinity());
  return {F::select(infinite, F::infinity(), sqrt(fma(x, x, y * y))), 0x4p-24f};
}

// Symmetry brings the point below the diagonal. Above pi/8, atan(t) = pi/4 + atan((t - 1) / (t + 1)).
HALF16_ESTIMATE(atan2, y, x) {
  constexpr auto pi = typename F::scalar(exact_pi);
  // An infinity becomes a number that dwarfs every finite side, and 0 / 0 becomes 0.
  const F rise = min(magnitude(y), 0x1p42f);
  const F run = limited_to(magnitude(x), 0x1p-50f, 0x1p42f);
  const auto steep = rise > run;
  const F low = F::select(steep, run, rise);
  const F high = F::select(steep, rise, run);
  const auto turned = low > high * 0.41421356f;
  const F t = F::select(turned, low - high, low) / F::select(turned, low + high, high);
  const F square = fma(t, t, 0x1p-100f);  // Beside an infinity t * t is subnormal, which Intel's CPUs do slowly.
  const F octant = fma(polynomial<atan_series<F>>(square), t, F::select(turned, pi / 4, 0));
  const F quadrant = F::select(steep, pi / 2 - octant, octant);
  return {F::select(has_sign(x), pi - quadrant, quadrant) | sign_of(y), 0x8p-24f};
}

HALF16_ESTIMATE(atan2pi, y, x) {
  return {atan2_kernel::evaluate(y, x).value * typename F::scalar(1 / exact_pi), 0xap-24f};
}

}  // namespace h16::detail
