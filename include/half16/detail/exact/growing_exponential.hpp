// The exponential at any length, for a last stage that needs the sign of a sum of c e^s. By the Lindemann-Weierstrass
// theorem, exponentials of distinct rational numbers are linearly independent over the rationals. So such a stage can
// tell a sum that is 0 by its coefficients. For any other it lengthens its numbers until the sum exceeds their error,
// as in Ziv's strategy.
#pragma once

#include "../format/long_view.hpp"
#include "../math/long_functions.hpp"
#include "one_lane.hpp"

namespace h16::detail {

// In digits of 32 bits. An int holds the exponent of e^(24 times this). No call would live to need more.
inline constexpr int greatest_length = 1 << 24;

// The length that follows one that proved nothing.
HALF16_INLINE int longer_than(int length, int longest) { return length < longest / 2 ? 2 * length : longest; }

template <int Capacity>
HALF16_INLINE wide_lane nearest_double(const long_float<Capacity>& x) {
  return wide_lane::from_bits(x.leading_part().template rounded<binary64>(x.sign() < 0));
}

// Makes `power`, which starts as 0, e^x within 2^20 max(1, |x|) u. Here u = 2^(65 - 32 L) is the error of an operation
// at its capacity L >= 4, and |x| < 2^29. x needs a digit to spare, and is left divided by a power of two.
//
// 1. x is halved h times, to an r with |r| < 2^-b <= 2^-16. So 2^h <= 2^17 max(1, |x|).
// 2. Taylor's series ends at r^K / K!, where b K >= 32 L, and so lacks under 2^-64 u. Horner's rule takes the steps
//    p = 1 + p r / k, from k = K down to 1. Each p is within 2^-15 of 1, so a step errs by under 1.001 u.
// 3. The steps after step k multiply its error by r^(k-1) / (k-1)!. So it can do with b (k - 1) bits fewer, and all the
//    errors add up to under 1.001 e u, which leaves p within 3u.
// 4. Each of the h squarings doubles the error, and adds u. That makes 2^h 4u <= 2^-15, and the products of errors
//    far less than as much again.
template <class Long>
HALF16_OUT_OF_LINE void set_to_exponential(long_view& power, Long& x) {
  const short_float one(1);
  power.add(one);
  if (x.sign() == 0) return;
  const int halvings = halve_for_series<16>(x);
  const int bits = -x.exponent() - 1;  // b
  const int length = power.capacity();
  for (int k = (32 * length - 1) / bits + 1; k > 0; --k) {
    power.set_capacity(clamped(length - bits * (k - 1) / 32, 4, length));
    power.multiply(x);
    power.divide(uint32(k));
    power.add(one);
  }
  for (int i = 0; i < halvings; ++i) power.multiply(power);
}

}  // namespace h16::detail
