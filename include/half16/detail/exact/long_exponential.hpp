// The exponential in long numbers, for a stage that compares sums of them.
#pragma once

#include "../math/long_functions.hpp"

namespace h16::detail {

// An operation on these errs by under d = 2^-255 of its product, or of its larger term.
//
// 1. An argument under 512 is cut to this length, which moves it by under 2^9 d, and its exponential by that much of
//    itself.
// 2. expm1_after_halving halves it at most 20 times, to under 2^-11, and its result is within 8d.
// 3. Each of at most 20 squarings doubles the error, and adds at most 2d. So a term is within 2^20 (8d + 2d) + 2^9 d,
//    which is under 2^-231.
// 4. Adding up at most 2^40 positive terms adds 2^40 d. So a sum is within 2^-214.
using precise = long_float<10>;
inline constexpr int series_bits = 11;

// For 0 < x < 512. If E is e^x - 1, then e^2x - 1 is E (E + 2), which cancels nothing.
template <class Precise>
HALF16_OUT_OF_LINE void take_expm1(Precise& x) {
  for (int k = expm1_after_halving<series_bits>(x); k > 0; --k) {
    Precise factor(2);
    factor.add(x);
    x.multiply(factor);
  }
}

// For x <= 0. From -512 on the result is taken as 0. Even 2^40 such terms are under 2^-698.
template <class Precise>
HALF16_OUT_OF_LINE void take_exp(Precise& x) {
  if (x.sign() != 0 && x.exponent() >= 9) return x.multiply(short_float());
  exponentiate<series_bits>(x);
}

}  // namespace h16::detail
