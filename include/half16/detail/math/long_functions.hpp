// exp, log, sin and cos in 384 bits, to decide on which side of a midpoint a result lies where double cannot.
// One step of arithmetic is off by under 2^-319 of its result, or of its larger term.
#pragma once

#include "../format/exact_number.hpp"
#include "../format/long_float.hpp"
#include "series.hpp"

namespace h16::detail {

// Delay keeps a program that has no use for these from compiling them.
template <class Delay>
using long_number = long_float<sizeof(later<char, Delay>) * 12>;

// Of a finite x.
template <class L>
HALF16_INLINE constexpr L as_long(const exact_number& x) {
  if (x.is_zero()) return L();
  wide_integer<2> digits{{x.significand, 0}};
  if (x.negative) digits.negate();
  return L(digits, x.exponent - 63);
}

// Halves x until it is below 2^-Bits in size, and returns how often.
template <int Bits, class L>
HALF16_FUNCTION constexpr int halve_for_series(L& x) {
  const int halvings = x.sign() == 0 || x.exponent() < -Bits ? 0 : x.exponent() + Bits + 1;
  x.multiply(short_float(1, -halvings));
  return halvings;
}

// Halves x so, makes it e^x - 1, and returns the number of halvings. L is any long_float, and one of its operations
// errs by under d. The series ends at x^20 / 20!, so the first term left out is under 2^-(20 Bits + 65) of it. Horner's
// rule runs on 20! times the series, and each step's error is damped by the next product with x. With the last product
// and the three divisions, the result is within 8d, for Bits = 11 at 10 digits and for Bits = 14 at 12.
template <int Bits, class L>
HALF16_OUT_OF_LINE constexpr int expm1_after_halving(L& x) {
  if (x.sign() == 0) return 0;
  const int halvings = halve_for_series<Bits>(x);
  L sum(1);
  int64 coefficient = 1;
  for (int k = 20; k > 1; --k) {
    sum.multiply(x);
    sum.add(short_float(coefficient *= k));
  }
  x.multiply(sum);
  x.divide(479001600);  // 12!
  x.divide(13 * 14 * 15 * 16);
  x.divide(17 * 18 * 19 * 20);
  return halvings;
}

// x becomes e^x. Each squaring doubles the relative error, and adds at most 2d, so k halvings leave 2^k 10d. For a
// long_number and |x| < 2^10, k is at most 24, and that is under 2^-290.
template <int Bits = 14, class L>
HALF16_OUT_OF_LINE constexpr void exponentiate(L& x) {
  int halvings = expm1_after_halving<Bits>(x);
  x.add(short_float(1));
  for (; halvings > 0; --halvings) x.multiply(x);
}

// x becomes log(x), to within 2^-280, given a guess that is within 2^-36 of that. With r = x e^-guess - 1 it is
// guess + r - r^2 / 2 + r^3 / 3 - ..., and r^9 < 2^-320.
template <class L>
HALF16_OUT_OF_LINE constexpr void take_log(L& x, const exact_number& guess) {
  L r = as_long<L>(guess.negated());
  exponentiate(r);
  r.multiply(x);
  r.subtract(short_float(1));
  x = as_long<L>(guess);
  L power = r;
  for (uint32 k = 1; k < 9; ++k) {
    L term = power;
    term.divide(k);
    x.add(term, k % 2 == 1 ? 1 : -1);
    power.multiply(r);
  }
}

// The cosine and the sine of an angle, each within 2^-300 max(1, |angle|). Of an angle below 2^-8, the sine is also
// within 2^-310 of itself.
template <class L>
struct rotation {
  HALF16_OUT_OF_LINE constexpr explicit rotation(L angle) : cosine(1) {
    constexpr uint32 taylor_terms = 32;  // The last is then below 2^-370.
    const int halvings = halve_for_series<8>(angle);
    L term(1);
    for (uint32 k = 1; k < taylor_terms; ++k) {
      term.multiply(angle);
      term.divide(k);
      (k % 2 == 0 ? cosine : sine).add(term, k % 4 < 2 ? 1 : -1);
    }
    for (int i = 0; i < halvings; ++i) {
      term = sine;
      term.multiply(sine);
      sine.multiply(cosine);
      sine.add(sine);
      cosine.multiply(cosine);
      cosine.subtract(term);
    }
  }

  L cosine;
  L sine;
};

// If p is within d of pi, then p + sin(p) is within d^3 / 6.
template <class L>
HALF16_OUT_OF_LINE constexpr L long_pi() {
  L pi = L::template from_bits<binary64>(bit_cast<uint64>(double{exact_pi}));
  for (int i = 0; i < 2; ++i) pi.add(rotation<L>(pi).sine);
  return pi;
}

}  // namespace h16::detail
