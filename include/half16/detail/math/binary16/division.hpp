// Whole quotients and their remainders. The quotient of two halves is below 2^40.
#pragma once

#include "../exact.hpp"
#include "../polynomial.hpp"

namespace h16::detail {

// `inverse` is about 1 / b, and the quotient is below 2^22.
template <class F>
HALF16_INLINE constexpr F less_nearest_multiple(const F& a, const F& b, const F& inverse) {
  return fnma(nearest_integer<F>(a, inverse).value(), b, a);
}

// a less a multiple of b that leaves at most 0.57 b either way. Each step takes off a multiple of up to 20 bits. What
// it leaves is short enough for a float, and so is exact.
template <class F>
HALF16_INLINE constexpr F reduced_modulo(const F& a, const F& b) {
  const F inverse = 1 / b;
  return less_nearest_multiple(less_nearest_multiple(a, b * 0x1p20f, inverse * 0x1p-20f), b, inverse);
}

// An infinite divisor acts as any that is over twice the largest half.
template <class F>
HALF16_INLINE constexpr F finite_divisor(const F& y) {
  return min(magnitude(y), 0x1p18f);
}

// The remainder r of |x|, as that of x.
template <class F>
HALF16_INLINE constexpr F signed_remainder(const F& r, const F& x) {
  return F::select(r < F::infinity(), r ^ sign_of(x), F::nan());
}

HALF16_KERNEL(fmod, x, y) {
  const F b = finite_divisor(y);
  const F r = reduced_modulo(magnitude(x), b);
  return signed_remainder(F::select(r < 0, r + b, r), x);
}

// Taking off an even multiple first breaks the ties.
HALF16_KERNEL(remainder, x, y) {
  const F b = finite_divisor(y);
  const F r = reduced_modulo(magnitude(x), b + b);
  return signed_remainder(F::select(magnitude(r + r) > b, r - (b | sign_of(r)), r), x);
}

// k is the floor or one more, and the sign of x - k y tells which. A quotient beyond the limits overflows either way.
HALF16_KERNEL(floor_divide, x, y) {
  const F quotient = x / y;
  const F k = nearest_integer<F>(limited_to(quotient, -0x1p17f, 0x1p17f)).value();
  return F::select((fnma(k, y, x) ^ sign_of(y)) < 0, k - 1, k) | sign_of(quotient);
}

// The sign and the low 30 bits of the quotient that goes with remainder, by long division. It serves bfloat16 too.
HALF16_ON_BITS(int, remquo_quotient, x, y) {
  if (!is_finite(x) || !is_finite(y) || size_bits(y) == 0) return 0;
  using format = format_of<H>;
  const decoded<format> top(x.bits()), bottom(y.bits());
  // A divisor that is this much larger gives 0, as any larger one does.
  const uint32 divisor = bottom.significand << clamped(bottom.exponent - top.exponent, 0, format::fraction_bits + 2);
  uint32 whole = top.significand / divisor;
  uint32 rest = top.significand % divisor;
  for (int left = top.exponent - bottom.exponent; left > 0; left -= 20) {
    const int step = clamped(left, 0, 20);
    whole = (whole << step) + (rest << step) / divisor;
    rest = (rest << step) % divisor;
  }
  const bool up = 2 * rest + (whole & 1) > divisor;
  const int quotient = int((whole + uint32{up}) & 0x3fffffff);
  return top.negative == bottom.negative ? quotient : -quotient;
}

}  // namespace h16::detail
