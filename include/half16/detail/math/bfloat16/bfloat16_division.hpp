// bfloat16's whole quotients and their remainders. A quotient can have 261 bits, which is far more than binary16's
// kernels take.
#pragma once

#include "bfloat16_log.hpp"

namespace h16::detail {
namespace bf {

// The power of two that starts the binade of x, which for a subnormal bfloat16 is the lowest normal one.
template <class F>
HALF16_INLINE constexpr F leading_power(const F& x) {
  return max(x & F::infinity(), 0x1p-126f);
}

// 2 / power. Unlike 1 / power, it is normal for all of those, and it is 0 for infinity.
template <class F>
HALF16_INLINE constexpr F twice_inverse(const F& power) {
  return subtract_bits(F::from_bits(2 * F::format::one + F::format::least_normal), power);
}

// A number below 2^29 that leaves the same remainder as x 2^d does, by a divisor or by twice that. Both x and the
// divisor are multiples of 2^-6 below 4, and d is from 0 to 253. If d is 0, the divisor may be any larger number.
//
// Write d = 12 h + l, with l < 12. Modulo the even number m = 128 divisor, 2^(6 h) is some whole t with |t| <= 255,
// which three reductions find. So x t^2 2^l serves. No product on the way has more digits than 255^3, and no quotient
// is above 2^21, so all are exact in float.
template <class F>
HALF16_INLINE constexpr F congruent_dividend(const F& x, const F& d, const F& divisor) {
  const F m = min(magnitude(divisor) * 128, 510);
  const F inverse = 1 / m;
  const nearest_exponent<F> h(d - 5.5f, constant<F>(double{1} / 12));
  F t = less_nearest_multiple(h.power(), m, inverse);
  t = less_nearest_multiple(t * t * t, m, inverse);
  t = less_nearest_multiple(t * t, m, inverse);
  return x * (t * t) * nearest_exponent<F>(fnma(h.value(), 12, d)).power();
}

// The result of binary16's Kernel, which takes a quotient of up to 2^40. Its operands are in units that bring the
// smaller below 4, and make both multiples of 2^-6. So any dividend below 2^34 will do. A divisor that overflows is as
// good as infinite. Every step is exact.
template <class Kernel, class F>
HALF16_INLINE constexpr F remainder_by(const F& x, const F& y) {
  const F power_of_x = leading_power(x);
  const F unit = min(power_of_x, leading_power(y));
  const F divisor = y * twice_inverse(unit);
  F dividend = x * twice_inverse(unit);
  if (HALF16_UNLIKELY(!(magnitude(dividend) < 0x1p34f).all())) {
    const F d = exponent_of_power(power_of_x) - exponent_of_power(unit);
    dividend = congruent_dividend(x * twice_inverse(power_of_x), d, divisor);
  }
  return Kernel::evaluate(dividend, divisor) * 0.5f * unit;
}

}  // namespace bf

HALF16_BFLOAT16(fmod, (x, y), bf::if_flushed<bf::not_tiny>) { return bf::remainder_by<fmod_kernel>(x, y); }
HALF16_BFLOAT16(remainder, (x, y), bf::if_flushed<bf::not_tiny>) { return bf::remainder_by<remainder_kernel>(x, y); }

// From 2^17 on, a quotient is on a midpoint or over 1 away from it, so it rounds as its floor does.
HALF16_BFLOAT16(floor_divide, (x, y), bf::if_flushed<bf::with_ties<bf::not_tiny>>) {
  const F quotient = x / y;
  return F::select(magnitude(quotient) < 0x1p17f, floor_divide_kernel::evaluate(x, y), quotient);
}

}  // namespace h16::detail
