// The sign of F = Σ c e^s, from terms that come in order of falling s, in numbers of a given length. No c is 0, there
// are at most 2^40 terms, and Σ |c| <= C = 2^Reach.
//
// It follows Horner's rule. Where the latest term has the exponent s, and that is D below the first, S is e^-s times
// the sum so far. To go down by a gap g to the next term, S is multiplied by e^g.
//
// 1. With L digits an operation errs by under u = 2^(65 - 32 L), and L <= 2^24. Always |S| <= Z = C e^D.
// 2. Step 4 keeps D + g under 23 L < 2^29. With its exponential, its product and its addition, a step loses under
//    (2^20 max(1, g) + 3) u of the Z that follows it. An error in S grows as Z does, and the gaps add up to D. So after
//    2^40 steps S is off by under 2^61 u C e^D.
// 3. The terms of F that have not come yet would add at most C e^-g. Where |S| is at least twice each of these two, F
//    has its sign.
// 4. Once the error could reach C, the length is too short. That, or an end without a sign, can only happen if
//    |F| < 2^(Reach + 130 - 31.97 L) e^s for the first s. So a sum that is not 0 gets its sign as L grows.
#pragma once

#include "../exact/growing_exponential.hpp"
#include "key_scores.hpp"

namespace h16::detail {

template <int Reach>
class falling_sum {
 public:
  static constexpr size_t numbers = 3;  // S, e^g, and a spare

  // `digits` has room for that many numbers of this length.
  HALF16_INLINE falling_sum(uint32* digits, int length) : digits_(digits), length_(length) {}

  [[nodiscard]] HALF16_INLINE bool is_empty() const { return state_ == state::empty; }
  [[nodiscard]] HALF16_INLINE bool needs_terms() const { return is_empty() || state_ == state::unproven; }
  [[nodiscard]] HALF16_INLINE bool has_sign() const { return state_ == state::proven; }
  [[nodiscard]] HALF16_INLINE int sign() const { return shape_.sign(); }

  // The first term, or one that descend() has gone down to.
  template <class Long>
  HALF16_INLINE void add(const Long& c) {
    long_view sum = number(0, shape_);
    sum.add(c);
    shape_ = sum.shape();
    state_ = state::unproven;
  }

  // The next term is that much lower. Afterwards it may turn out not to be needed. This changes `gap`.
  HALF16_OUT_OF_LINE void descend(long_score& gap) {
    const wide_lane g = nearest_double(gap);
    if (exceeds(error_bits()) && exceeds(Reach - g * log2_of_e_or_less)) {
      state_ = state::proven;
      return;
    }
    if (holds(fma(g, log2_of_e_or_more, error_bits()) >= Reach)) {
      state_ = state::too_short;
      return;
    }
    if (sign() != 0) multiply_by_exponential(gap);
    depth_ = value_of(g + depth_);
  }

  // There are no more terms. A sum of none is 0.
  HALF16_FUNCTION void end() {
    if (needs_terms()) state_ = is_empty() || exceeds(error_bits()) ? state::proven : state::too_short;
  }

 private:
  enum class state : uint8 { empty, unproven, proven, too_short };

  // Each is over 2^-13 of itself from log2(e), which covers the roundings of 2^40 additions to D.
  static constexpr float log2_of_e_or_less = 1.4424F;
  static constexpr float log2_of_e_or_more = 1.443F;

  [[nodiscard]] HALF16_INLINE long_view number(size_t index, long_shape shape = {}) const {
    return {digits_ + index * size_t(length_), digits_ + (numbers - 1) * size_t(length_), length_, shape};
  }

  // Step 2: S is off by under 2 to this power.
  [[nodiscard]] HALF16_INLINE wide_lane error_bits() const {
    return fma(wide_lane(depth_), log2_of_e_or_more, double(Reach + 126 - 32 * length_));
  }

  // Whether |S| is at least twice 2^bits. One more bit covers the roundings of `bits`.
  [[nodiscard]] HALF16_INLINE bool exceeds(const wide_lane& bits) const {
    return sign() != 0 && holds(bits <= double(shape_.exponent(digits_) - 2));
  }

  HALF16_INLINE void multiply_by_exponential(long_score& gap) {
    long_view factor = number(1);
    set_to_exponential(factor, gap);
    long_view sum = number(0, shape_);
    sum.multiply(factor);
    shape_ = sum.shape();
  }

  uint32* digits_;
  double depth_ = 0;  // D
  long_shape shape_;  // of S, whose digits come first
  int length_;
  state state_ = state::empty;
};

}  // namespace h16::detail
