// One key's q·k, with all the care that the later stages need.
#pragma once

#include "../exact/double_pair.hpp"
#include "../exact/exact_sum.hpp"
#include "../exact/growing_exponential.hpp"
#include "../exact/sum_error.hpp"
#include "../exact/units.hpp"
#include "../exact/widening.hpp"
#include "attention_problem.hpp"

namespace h16::detail {

// It holds any score exactly, and the difference of two: their bits lie between 2^-415 and 2^394.
using long_score = long_float<31>;

// Returns the double nearest x, and leaves the rest in x.
HALF16_INLINE wide_lane take_nearest_double(long_score& x) {
  const wide_lane nearest = nearest_double(x);
  x.subtract(short_float::from_bits<binary64>(bits_of(nearest)));
  return nearest;
}

// The score is scale (dot + d) + addend, for some |d| <= error.
template <class D>
struct key_score {
  double_pair<D> dot;
  D error;
  D addend;
};

template <class H>
class key_scorer {
  using format = format_of<H>;

 public:
  HALF16_INLINE key_scorer(const attention_problem<H>& p, const query_place& at) : p_(p), at_(at) {}

  // The score in double, with no bound on its error. It serves to rank keys, and is finite just when the exact one is.
  [[nodiscard]] HALF16_INLINE wide_lane rounded(size_t key) const {
    const uint64 addend = p_.addend(at_, key);
    if (addend == hiding_addend) return wide_lane::from_bits(addend);
    return rounded_score(dot_in_double(key).sum, wide_lane(p_.scale), wide_lane::from_bits(addend));
  }

  // The error is 0 unless q·k needs more than two doubles.
  [[nodiscard]] HALF16_OUT_OF_LINE key_score<wide_lane> in_pairs(size_t key) const {
    key_score<wide_lane> score{{}, {}, wide_lane::from_bits(p_.addend(at_, key))};
    if (bits_of(score.addend) == hiding_addend) return score;
    const sum_in_double dot = dot_in_double(key);
    score.dot.high = dot.sum;
    if (!dot.is_exact) {
      long_score rest = exact_dot(key);
      score.dot.high = take_nearest_double(rest);
      score.dot.low = take_nearest_double(rest);
      score.error = magnitude(take_nearest_double(rest)) * 2;
    }
    return score;
  }

  // False for a hidden key. Any other must have a finite score.
  HALF16_OUT_OF_LINE bool exactly(size_t key, long_score& score) const {
    if (bits_of(rounded(key)) == hiding_addend) return false;
    score = exact_dot(key);
    score.multiply(short_float::from_bits<binary64>(bit_cast<uint64>(p_.scale)));
    score.add(short_float::from_bits<binary64>(p_.addend(at_, key)));
    return true;
  }

 private:
  struct sum_in_double {
    wide_lane sum;
    bool is_exact;  // or not finite, which is then right too
  };

  [[nodiscard]] HALF16_OUT_OF_LINE sum_in_double dot_in_double(size_t key) const {
    const head_row<const H> q = p_.query_row(at_);
    const head_row<const H> k = p_.key_row(at_, key);
    wide_lane sum;
    wide_lane size;
    wide_lane least = wide_lane::infinity();
    for (size_t c = 0; c < p_.width; ++c) {
      const wide_lane product = load_as_doubles<wide_lane>(&q[c]) * load_as_doubles<wide_lane>(&k[c]);
      sum = sum + product;
      size = size + magnitude(product);
      least = min(least, half_binade(product));
    }
    // A product has twice the digits of a factor, so its last is worth at least this much of its half_binade.
    const wide_lane unit = least * two_to(-2 * format::fraction_bits);
    return {sum, holds(is_exact_in_double(size, unit)) || !holds(size < wide_lane::infinity())};
  }

  [[nodiscard]] HALF16_OUT_OF_LINE long_score exact_dot(size_t key) const {
    const head_row<const H> q = p_.query_row(at_);
    const head_row<const H> k = p_.key_row(at_, key);
    exact_sum<format, 2> sum{};
    for (size_t c = 0; c < p_.width; ++c) sum.add_term(copy_of_element(&q[c]), copy_of_element(&k[c]));
    return sum.template as<long_score>();
  }

  const attention_problem<H>& p_;
  const query_place& at_;
};

}  // namespace h16::detail
