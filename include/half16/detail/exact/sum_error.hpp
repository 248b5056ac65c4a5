// How far a sum that was added up in double can be from the exact one.
//
// Let each term be exact in double, and so far inside its range that no sum of them overflows or is subnormal. Let S be
// the sum of their sizes, and s their sum as computed, in any order, from a start of -0.
//
// 1. s is infinite or NaN just when the exact sum is, and then they agree.
// 2. If the terms have a unit, and S <= 2^53 unit, then every partial sum is a multiple of that unit and at most 2^53
//    of them. A double holds it. So s is exact, and is -0 only if all terms are. This is what decides ties.
// 3. Otherwise an addition errs by at most u of its result. If no term passes through more than d additions, then
//      |s - exact| <= ((1 + u)^d - 1) S <= 1.001 d u S,   for d <= 2^40.
#pragma once

#include "one_lane.hpp"

namespace h16::detail {

// Fact 2. D is lanes of double. `size` may be a computed value of S: size >= 0.99 S is enough, since 0x1.Fp52 / 0.99 is
// below 2^53.
template <class D>
HALF16_INLINE typename D::mask is_exact_in_double(const D& size, const D& unit) {
  return size <= unit * 0x1.Fp52;
}

// The same for S <= 2^size_exponent, and the unit 2^unit_exponent.
HALF16_INLINE constexpr bool is_exact_in_double(int size_exponent, int unit_exponent) {
  return size_exponent - unit_exponent <= 53;
}

// Fact 3, as a multiple of S. It is 17/16 (d + 1) u. The factor lets it multiply any size >= 0.99 S, and the one more
// addition is that which forms each end of an interval around s.
HALF16_INLINE double error_of_additions(size_t additions) { return double(int64(additions + 1)) * 0x1.1p-53; }

// Both facts: a bound on |s - exact|, which is 0 if s is exact.
template <class D>
HALF16_INLINE D error_of_sum(const D& size, const D& unit, size_t additions) {
  return D::select(is_exact_in_double(size, unit), D(), size * D(error_of_additions(additions)));
}

// An upper bound on sqrt(x), at most 6.1% too high for a normal x. For 0 it is 2^-511 or less. With x = 4^k m and 1 <=
// m < 4, halving the bits gives 2^k (1 + m) / 2 for m < 2, and 2^k (1 + m / 4) from there on. Those lines are the
// tangents of the square root at 1 and at 4, and it is concave.
HALF16_INLINE double sqrt_or_more(double x) { return bit_cast<double>((bit_cast<uint64>(x) + binary64::one + 1) / 2); }

}  // namespace h16::detail
