// The last stage of softmax and log_softmax: T in numbers of any length, which the walks raise until every output has
// a proof. It answers what reasoning leaves open in exact_softmax.hpp, whose names it uses. There y > M just if Q > T,
// where Q is e^s / M for softmax, and e^s for log_softmax. Q is not T, and |s| < 512.
//
// With D digits an operation errs by under u = 2^(65 - 32 D).
//
// 1. A term e^-t has j = floor(0.0434 t) digits fewer, and so is off by under 2^20 max(1, t) 2^(32 j) e^-t u. That is
//    under 2^24 u, as 2^(32 j) e^-t <= e^(-0.037 t). Where j >= D, the term is under u, and is left out.
// 2. There are at most 2^40 terms, and T >= 1. So with the products by their counts and the additions, T is within
//    2^64 u + 2^41 u. Q is within 2^30 u, and Q - T is off by under 2^65 u of the greater.
// 3. If Q > 2 T, the sign is right. Otherwise it is if the difference is at least 2^66 u T.
// 4. If it is not, Q and T differ by under 2^68 u T, and so |y - M| < 2^(134 - 32 D). So any output is decided as D
//    grows.
#pragma once

#include "../exact/growing_exponential.hpp"
#include "exact_softmax.hpp"

namespace h16::detail {

template <class T, bool IsLog>
class HALF16_PER_FLAGS long_softmax {
 public:
  static constexpr int first_length = 16;
  static constexpr int numbers = 3;  // T, a term or Q, and a spare

  // `digits` has room for that many numbers of this length.
  HALF16_INLINE long_softmax(uint32* digits, int length) : digits_(digits), length_(length) {}

  [[nodiscard]] HALF16_INLINE int length() const { return length_; }

  template <class Op, class Extent>
  HALF16_OUT_OF_LINE void include(const Op& op, const Extent& range, T x, int64 times = 1) {
    if (element_bits(x) == Op::padding) return;
    softmax_exponent s;
    set_to_minus_t(s, op, range, x);
    const wide_lane fewer = nearest_double(s) * -0.0434F;
    if (holds(fewer >= double(length_))) return;
    long_view term = number(1);
    term.set_capacity(clamped(length_ - int(value_of(fewer)), 4, length_));
    set_to_exponential(term, s);
    term.set_capacity(length_);
    term.multiply(short_float(times));
    long_view total = number(0, shape_);
    total.add(term);
    shape_ = total.shape();
  }

  // As exact_softmax::result_by takes it. It works in the digits, so threads cannot share it.
  [[nodiscard]] HALF16_OUT_OF_LINE int side_of(softmax_exponent& s,
                                               [[maybe_unused]] const short_float& boundary) const {
    long_view excess = number(1);
    set_to_exponential(excess, s);
    if constexpr (!IsLog) {
      // M has at most 25 bits, so the first 32 of a double hold them.
      const decoded<binary64> m(bits_of(nearest_double(boundary)));
      excess.divide(uint32(m.significand >> (binary64::fraction_bits - 31)));
      excess.multiply(short_float(1, 31 - m.exponent));
    }
    const long_view total = number(0, shape_);
    excess.subtract(total);
    const int least_proven = total.exponent() + 1 + 66 + (65 - 32 * length_);
    return excess.sign() != 0 && excess.exponent() >= least_proven ? excess.sign() : 0;
  }

 private:
  [[nodiscard]] HALF16_INLINE long_view number(size_t index, long_shape shape = {}) const {
    return {digits_ + index * size_t(length_), digits_ + size_t{numbers - 1} * size_t(length_), length_, shape};
  }

  uint32* digits_;
  int length_;
  long_shape shape_;  // of T, whose digits come first
};

}  // namespace h16::detail
