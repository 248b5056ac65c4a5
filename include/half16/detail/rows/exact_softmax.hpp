// The fourth stage of softmax and log_softmax: reasoning, and numbers of a fixed length. It gives NaN for an output y
// that agrees with a midpoint M to about 210 bits, and so needs long_softmax.hpp. The names t, T and L are those of
// softmax_stages.hpp, and
//
//   softmax:       y > M just if e^s > M T,   where s = -t
//   log_softmax:   y > M just if e^s > T,     where s = -t - M
//
// Exponentials of distinct rational numbers are linearly independent. So the two sides of the first are equal only if
// all k unmasked elements have t = 0, and M = 1 / k. Those of the second are equal only if k is 1, and such a row never
// comes here. Reasoning decides that tie, and those that only terms too small for any precision would break.
#pragma once

#include "../exact/long_exponential.hpp"
#include "softmax_stages.hpp"

namespace h16::detail {

// x - top is a multiple of 2^-149 under 2^129, so this holds its product with the scale, whose bits span at most 11
// digits. Subtracting M is then exact if that is within a factor of two of -t. It is too if both are under 2^32, being
// multiples of 2^-298. Otherwise |s| > 2^31, and only its sign counts.
using softmax_exponent = long_float<12>;

// s starts as 0.
template <class Op, class Extent, class T>
HALF16_INLINE void set_to_minus_t(softmax_exponent& s, const Op& op, const Extent& range, T x) {
  add_double(s, widen<binary64, format_of<T>>(element_bits(x)));
  add_double(s, bits_of(range.top(op.scale.is_negative())) ^ binary64::sign);
  multiply_by_double(s, widen<binary64, binary32>(op.scale.bits));
}

// The terms that take_exp drops are together under 2^-400 of what the sum is compared with: T >= 1 for softmax, and
// e^s - 1 >= 2^-298 for log_softmax.
template <class T, class R, bool IsLog>
class HALF16_PER_FLAGS exact_softmax {
 public:
  template <class Op, class Extent>
  HALF16_OUT_OF_LINE void include(const Op& op, const Extent& range, T x, int64 times = 1) {
    if (element_bits(x) == Op::padding) return;
    softmax_exponent s;
    set_to_minus_t(s, op, range, x);
    precise term(s);
    if (term.sign() == 0 || (!IsLog && term.exponent() < 0)) {
      count_ += times;
      if constexpr (IsLog) return;
      if constexpr (can_tie) add_multiple(counted_sum_, x, times);
    }
    take_exp(term);
    term.multiply(short_float(times));
    terms_.add(term);
  }
  HALF16_FUNCTION void add(const exact_softmax& other) {
    count_ += other.count_;
    terms_.add(other.terms_);
    if constexpr (can_tie) counted_sum_.add(other.counted_sum_);
  }

  template <class Op, class Extent>
  [[nodiscard]] HALF16_INLINE bits_type<R> result(const Op& op, size_t /*n*/, const Extent& range, T x,
                                                  no_columns /*at*/, output_ends<Op> ends) const {
    return result_by(*this, op, range, x, ends);
  }

  // Where reasoning does not tell the side, sum.side_of(s, M) does, or gives 0 for want of a proof. It may change s.
  template <class Sum, class Op, class Extent>
  [[nodiscard]] HALF16_OUT_OF_LINE bits_type<R> result_by(const Sum& sum, const Op& op, const Extent& range, T x,
                                                          output_ends<Op> ends) const {
    bool is_proven = true;
    const auto bits = search_between<format_of<R>>(ends.low, ends.high, [&](const short_float& boundary) {
      softmax_exponent s;
      set_to_minus_t(s, op, range, x);
      if constexpr (IsLog) s.subtract(boundary);
      int side = side_by_reasoning(op.scale, x, s, boundary);
      if (side == 0) side = sum.side_of(s, boundary);
      is_proven = side != 0;  // A 0 ends the search.
      return side;
    });
    return is_proven ? bits : bits_type<R>{format_of<R>::nan};
  }

 private:
  // 1 / k is a midpoint only if it is half the least number, and k <= 2^40.
  static constexpr bool can_tie = !IsLog && is_same<format_of<R>, binary16>;

  using sum_of_halves = long_float<4>;  // It holds any multiple of 2^-24 under 2^58, with a digit to spare.

  HALF16_OUT_OF_LINE static void add_multiple(sum_of_halves& sum, T x, int64 times) {
    sum_of_halves multiple(times);
    multiply_by_double(multiple, widen<binary64, format_of<T>>(element_bits(x)));
    sum.add(multiple);
  }

  // 0 if none applies, and then |s| < 512.
  [[nodiscard]] HALF16_INLINE int side_by_reasoning([[maybe_unused]] const softmax_scale& scale, [[maybe_unused]] T x,
                                                    const softmax_exponent& s,
                                                    [[maybe_unused]] const short_float& boundary) const {
    if constexpr (IsLog) {
      // L is positive, however small the other terms are, and L <= ln(2^40) < 64.
      return s.sign() <= 0 ? -1 : s.exponent() >= 6 ? 1 : 0;
    } else {
      // y is positive, and at most e^s. No midpoint lies between 0 and e^-512.
      if (boundary.sign() <= 0) return 1;
      if (s.sign() != 0 && s.exponent() >= 9) return -1;
      if constexpr (can_tie) return is_at_most_by_convexity(scale, x, boundary) ? -1 : 0;
      return 0;
    }
  }

  // Let x_1 to x_k be the elements with t < 1. Other terms only add to T, and e^d >= 1 + d, so
  //
  //   1 / y >= sum of e^(scale (x_i - x)) >= k + scale (sum of x_i - k x).
  //
  // If that product is not negative, and k M >= 1, then y <= M. Where y = M, M is half the least number, and the tie
  // goes to the even neighbour, which is 0. So y counts as below M either way. This decides a constant row, one that
  // also has terms too small to count, and one whose scale is tiny and whose elements lie evenly about x.
  [[nodiscard]] HALF16_OUT_OF_LINE bool is_at_most_by_convexity(const softmax_scale& scale, T x,
                                                                const short_float& boundary) const {
    sum_of_halves excess(boundary);
    excess.multiply(short_float(count_));
    excess.subtract(short_float(1));
    if (excess.sign() < 0) return false;
    excess = counted_sum_;
    add_multiple(excess, x, -count_);
    return excess.sign() * short_float::from_bits<binary32>(scale.bits).sign() >= 0;
  }

  // log_softmax compares e^s - 1 with T - 1, since both may be tiny. By long_exponential.hpp, the left side is within
  // 2^-231 and the right within 2^-214, so their difference is off by under 2^-213 of the greater. If the right is over
  // twice the left, the sign is right. Otherwise it is if the difference is at least 2^-212 of the left.
  [[nodiscard]] HALF16_INLINE int side_of(const softmax_exponent& s,
                                          [[maybe_unused]] const short_float& boundary) const {
    precise left(s);
    if constexpr (IsLog) {
      take_expm1(left);
    } else {
      take_exp(left);
    }
    return side_beyond_error(left, boundary);
  }
  [[nodiscard]] HALF16_OUT_OF_LINE int side_beyond_error(precise& left,
                                                         [[maybe_unused]] const short_float& boundary) const {
    precise right = terms_;
    if constexpr (IsLog) {
      right.add(short_float(count_ - 1));
    } else {
      right.multiply(boundary);
    }
    const int least_proven = left.exponent() + 1 - 212;
    left.subtract(right);
    return left.sign() != 0 && left.exponent() >= least_proven ? left.sign() : 0;
  }

  // log_softmax counts the elements with t = 0, and leaves them out of its terms, which may be far below the last bit
  // of T. softmax counts those with t < 1, and its terms are all of T.
  int64 count_ = 0;
  precise terms_;
  // The sum of the counted elements. Unless can_tie, it is an unused word where the class would have padding.
  conditional<can_tie, sum_of_halves, uint32> counted_sum_{};
};

}  // namespace h16::detail
