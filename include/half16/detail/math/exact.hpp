// Functions that pick, step, scale or take apart a value, in integer arithmetic on its bits.
#pragma once

#include "classify.hpp"

namespace h16::detail {

HALF16_INLINE constexpr half16 with_bits(int bits) { return half16::from_bits(uint16(bits)); }
HALF16_INLINE constexpr half16 quieted(half16 x) { return with_bits(x.bits() | (is_nan(x) ? binary16::quiet : 0)); }
HALF16_INLINE constexpr half16 either_nan(half16 a, half16 b) { return quieted(is_nan(a) ? a : b); }

// As in IEEE 754, these three touch the sign bit and nothing else, not even of a signalling NaN.
HALF16_ON_BITS(half16, neg, x) { return with_bits(x.bits() ^ binary16::sign); }
HALF16_ON_BITS(half16, fabs, x) { return with_bits(size_bits(x)); }
HALF16_ON_BITS(half16, copysign, x, sign) { return with_bits(size_bits(x) | sign_bits(sign)); }

// b if it is a number that beats a or stands in for a NaN. No branch, so that array loops vectorize.
HALF16_INLINE constexpr half16 prefer(half16 a, half16 b, bool b_wins) {
  const int take_b = int{!is_nan(b)} & (int{is_nan(a)} | int{b_wins});
  return quieted(with_bits(a.bits() ^ ((a.bits() ^ b.bits()) & -take_b)));
}

HALF16_ON_BITS(half16, fmin, a, b) { return prefer(a, b, total_rank(b) < total_rank(a)); }
HALF16_ON_BITS(half16, fmax, a, b) { return prefer(a, b, total_rank(b) > total_rank(a)); }
HALF16_ON_BITS(half16, fminimum, a, b) { return ordered(a, b) ? fmin_kernel::evaluate(a, b) : either_nan(a, b); }
HALF16_ON_BITS(half16, fmaximum, a, b) { return ordered(a, b) ? fmax_kernel::evaluate(a, b) : either_nan(a, b); }

HALF16_ON_BITS(half16, nextup, x) {
  if (is_nan(x) || x.bits() == binary16::infinity) return quieted(x);
  return with_bits(size_bits(x) == 0 ? 1 : sign_bits(x) != 0 ? x.bits() - 1 : x.bits() + 1);
}
HALF16_ON_BITS(half16, nextdown, x) { return neg_kernel::evaluate(nextup_kernel::evaluate(neg_kernel::evaluate(x))); }

HALF16_ON_BITS(half16, nextafter, from, to) {
  if (!ordered(from, to)) return either_nan(from, to);
  if (rank(from) == rank(to)) return to;
  return rank(from) < rank(to) ? nextup_kernel::evaluate(from) : nextdown_kernel::evaluate(from);
}

// A finite |x| counted in the least subnormal, 2^-24.
HALF16_FUNCTION constexpr uint64 units_of(half16 x) {
  const decoded<binary16> d(x.bits());
  return uint64{d.significand} << (d.exponent + 14);
}
HALF16_FUNCTION constexpr half16 from_units(bool negative, uint64 units, int exponent = 0) {
  return half16::from_bits(round_scaled<binary16>(negative, units, exponent - 24));
}

HALF16_ON_BITS(int, ilogb, x) {
  if (!is_finite(x)) return is_nan(x) ? HALF16_FROM_CMATH(FP_ILOGBNAN, lowest<int>) : highest<int>;
  return size_bits(x) == 0 ? HALF16_FROM_CMATH(FP_ILOGB0, lowest<int>) : top_bit(units_of(x)) - 24;
}
HALF16_ON_BITS(half16, logb, x) {
  if (!is_finite(x)) return quieted(with_bits(size_bits(x)));
  return size_bits(x) == 0 ? with_bits(binary16::sign | binary16::infinity) : half16(ilogb_kernel::evaluate(x));
}

HALF16_ON_BITS(long, lround, x) { return to_integer<long, binary16>(x.bits(), rounding::nearest_away); }
HALF16_ON_BITS(long, lrint, x) { return to_integer<long, binary16>(x.bits(), rounding::nearest_even); }
HALF16_ON_BITS(int64, llround, x) { return to_integer<int64, binary16>(x.bits(), rounding::nearest_away); }
HALF16_ON_BITS(int64, llrint, x) { return to_integer<int64, binary16>(x.bits(), rounding::nearest_even); }

// x * 2^n, which rounds only where it leaves the normal range.
HALF16_FUNCTION constexpr half16 scaled(half16 x, int64 n) {
  return is_finite(x) ? from_units(sign_bits(x) != 0, units_of(x), int(clamped<int64>(n, -64, 64))) : quieted(x);
}

struct division {
  half16 remainder;
  int quotient;  // its sign and its low 30 bits
};

HALF16_FUNCTION constexpr division divide(half16 x, half16 y, bool to_nearest) {
  if (!is_finite(x) || is_nan(y) || size_bits(y) == 0) return {with_bits(binary16::nan), 0};
  if (!is_finite(y)) return {x, 0};
  const uint64 divisor = units_of(y);
  const uint64 whole = units_of(x) / divisor;
  const uint64 rest = units_of(x) - whole * divisor;
  const bool up = to_nearest && 2 * rest + (whole & 1) > divisor;
  const int quotient = int((whole + uint64{up}) & 0x3fffffff);
  return {from_units((sign_bits(x) != 0) != up, up ? divisor - rest : rest),
          sign_bits(x) == sign_bits(y) ? quotient : -quotient};
}

HALF16_ON_BITS(half16, fmod, x, y) { return divide(x, y, false).remainder; }
HALF16_ON_BITS(half16, remainder, x, y) { return divide(x, y, true).remainder; }

// frexp, modf and remquo each have two results. These are the ones that no other kernel gives.
HALF16_ON_BITS(int, frexp_exponent, x) { return is_finite(x) && size_bits(x) != 0 ? ilogb_kernel::evaluate(x) + 1 : 0; }
HALF16_ON_BITS(half16, frexp_fraction, x) { return scaled(x, -frexp_exponent_kernel::evaluate(x)); }
HALF16_ON_BITS(half16, modf_fraction, x) {
  return is_nan(x) ? quieted(x) : from_units(sign_bits(x) != 0, is_finite(x) ? units_of(x) & 0xffffff : 0);
}
HALF16_ON_BITS(int, remquo_quotient, x, y) { return divide(x, y, true).quotient; }

}  // namespace h16::detail
