// x^y = 2^(y log2(x)), and compoundn(x, n) = (1 + x)^n in the same way.
#pragma once

#include "../series.hpp"
#include "exp.hpp"
#include "log.hpp"

namespace h16::detail {

// 2^t. An error relative to t comes out |t| times as large.
template <class F>
HALF16_INLINE constexpr estimate<F> power_of_two(const F& t) {
  const F limited = limited_to(t, -27, 18);
  const exponential<F> split(limited);
  return {split.template evaluate<exp2_series<F>>(), fma(magnitude(limited), 0x3p-24f, 0x4p-24f)};
}

// A power can be exactly a midpoint, which even double misses by a little. Rounding off 8 bits restores it, and no
// power that is not a midpoint comes as close to one.
template <class F>
HALF16_INLINE constexpr F restore_midpoint(const F& y) {
  if constexpr (is_wide<F>) {
    return add_bits(y, F::from_bits(0x80)) & F::from_bits(~uint64{0xff});
  } else {
    return y;
  }
}

HALF16_ESTIMATE(pow, x, y) {
  const F a = magnitude(x);
  const F t = y * logarithm_of_any<log2_series<F>>(1, a);
  const estimate<F> size = power_of_two(F::select((a == 1) | (y == 0), 0, t));
  const nearest_integer<F> n(limited_to(y, -65536, 65536));
  const auto whole = (n.value() == y) | (magnitude(y) == F::infinity());
  const F power = restore_midpoint(size.value);
  const F fractional = F::select((x < 0) & (a < F::infinity()), F::nan(), power);
  return {F::select(whole, power ^ (x & n.odd_sign()), fractional), size.error};
}

// x * 2^n is exact in float.
HALF16_KERNEL(ldexp, x, n) { return x * nearest_exponent<F>(n).power(); }

// Only a short power has few enough digits to be a midpoint.
HALF16_ESTIMATE(compoundn, x, n) {
  const F t = n * with_log_limits(x + 1, logarithm_of_one_plus<log2_series<F>>(1, x));
  const estimate<F> size = power_of_two(F::select(n == 0, 0, t));
  const F power = F::select(magnitude(n) < 32, restore_midpoint(size.value), size.value);
  return {F::select(x < -1, F::nan(), power), size.error + size.error};
}

// Not 0 for a kernel whose second argument may be an integer. Beyond this even number, only its sign and parity count.
template <class Kernel>
inline constexpr int integer_limit = 0;
template <>
inline constexpr int integer_limit<pow_kernel> = 65534;
template <>
inline constexpr int integer_limit<ldexp_kernel> = 64;
// The estimate allows for a float that rounds n.
template <>
inline constexpr int integer_limit<compoundn_kernel> = 1 << 30;

}  // namespace h16::detail
