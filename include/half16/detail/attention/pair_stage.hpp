// The second stage of attention, for a query that has open outputs: two passes over its keys, in pairs of doubles. It
// also decides the usual ties, and whatever is not finite. The terms of the proof are in exact/one_lane.hpp.
//
// The first pass finds a key with the highest score, as near as double can tell, and that score is the reference. Keys
// whose score is known to equal it are "level". Their weight is 1, so their sum A, and their number n, need no rounding
// of a weight. Each other key has the weight w = e^t, where t is its score less the reference. With B = Σ w v and
// U = Σ w over those, y - m has the sign of
//
//   F = (A - n m) + (B - m U).
//
// 1. Both q·k and the addend are subtracted exactly, part by part. With T for the sum of the sizes of the parts, those
//    of q·k times the scale, three operations on pairs make t, off by at most 12 u^2 T. With the error of q·k itself,
//    let that be under d. A key is level if d is 0.
// 2. If m is a midpoint, or 0, A - n m is a multiple of 2^-134. If every t is under -221, then
//    |B - m U| < 2^40 2^129 e^-221 < 2^-134. So it only matters when A = n m, and then only by its sign. Raising every
//    t by one `shift` therefore keeps the sign of F, as long as they stay under -221. That is how a key that is 10,000
//    lower can break a tie. Adding the shift loses 4 u^2 |t|.
// 3. If t < -440 even allowing for d, then w < 2^-632, and it is taken as 0.
// 4. Otherwise, for d <= 2^-20, w is within 1.01 d + 2^-94, which includes step 2 and the exponential. Its product with
//    v, and each of the additions, lose at most 4 u^2 of Σ w |v|. So each key has an `error`, such that B is off by at
//    most Σ error |v|, and U by Σ error. For a key that breaks any of these conditions it is NaN.
// 5. A is summed in double, and error_of_sum bounds its error. Nearly always that is 0.
// 6. Forming F loses at most 4 u^2 |F| + 16 u^2 (Σ w |v| + |m| U). Doubling the bound covers that, and its own
//    roundings.
#pragma once

#include "../exact/interval.hpp"
#include "../exact/pair_exponential.hpp"
#include "key_scores.hpp"

namespace h16::detail {

// The first pass. It only guides the second, whose bounds hold whatever it finds.
struct HALF16_PER_FLAGS highest_scores {
  HALF16_INLINE void include(const wide_lane& score, size_t its_key) {
    if (holds(score <= runner_up)) return;
    add({wide_lane::select(score < wide_lane::infinity(), score, wide_lane::infinity()), -wide_lane::infinity(),
         its_key});
  }
  HALF16_INLINE void add(const highest_scores& other) {
    if (holds(other.top > top)) {
      *this = {other.top, max(top, other.runner_up), other.key};
    } else {
      runner_up = max(runner_up, holds(other.top < top) ? other.top : other.runner_up);
    }
  }

  // If not, the query sees no key and its outputs are +0, or it has a score that is NaN or +infinity and they are NaN.
  [[nodiscard]] HALF16_INLINE bool has_finite_top() const { return holds(magnitude(top) < wide_lane::infinity()); }
  template <class Format>
  [[nodiscard]] HALF16_INLINE uint16 output_without_finite_top() const {
    return holds(top < 0) ? uint16{0} : Format::nan;
  }

  wide_lane top = -wide_lane::infinity();        // +infinity if any score is NaN
  wide_lane runner_up = -wide_lane::infinity();  // the highest that is less
  uint64 key = 0;                                // one that has the top score
};

template <class D>
struct pair_weight {
  [[nodiscard]] HALF16_INLINE bool is_hidden() const { return bits_of(error) == (binary64::sign | binary64::one); }
  [[nodiscard]] HALF16_INLINE bool is_level() const { return bits_of(error) == 0; }

  double_pair<D> value;
  D error;  // 0 for a level key, and -1 for a hidden one
};

// Steps 1 to 4.
class pair_weigher {
 public:
  template <class H>
  HALF16_INLINE pair_weigher(const attention_problem<H>& p, const query_place& at, const highest_scores& highest)
      : top_(key_scorer<H>(p, at).in_pairs(size_t(highest.key))),
        scale_(p.scale),
        relative_error_(fma(wide_lane(double(int64(at.keys.size() + 2))), 4 * pair_roundoff, two_to(-94))) {
    // Beyond 2^40, the shift's own rounding could take the runner-up too high.
    const wide_lane gap = highest.top - highest.runner_up;
    shift_ = wide_lane::select(gap < wide_lane::infinity(), min(max(gap - 222, 0), two_to(40)), 0);
    ceiling_ = wide_lane::select(shift_ > 0, -221.5, 200);
  }

  template <class D>
  [[nodiscard]] HALF16_INLINE pair_weight<D> weigh(const key_score<D>& score) const {
    const D scale = in_all_lanes<D>(scale_);
    const double_pair<D> high = two_sum(score.dot.high, -in_all_lanes<D>(top_.dot.high));
    const double_pair<D> low = two_sum(score.dot.low, -in_all_lanes<D>(top_.dot.low));
    const double_pair<D> addend = two_sum(score.addend, -in_all_lanes<D>(top_.addend));
    const double_pair<D> t = ((high + low) * scale + addend) + in_all_lanes<D>(shift_);
    const D sizes = fma(magnitude(high.high) + magnitude(low.high), magnitude(scale), magnitude(addend.high));
    const D d = fma(sizes, 16 * pair_roundoff, score.error * magnitude(scale));

    const double_pair<D> w = exp_of_pair(t);
    const auto is_bounded = (d <= two_to(-20)) & (t.high <= in_all_lanes<D>(ceiling_));
    const auto is_negligible = fma(d, 2, t.high) < -440;
    D error = D::select(is_bounded, w.high * fma(d, 1.015625, in_all_lanes<D>(relative_error_)), D::nan());
    error = D::select(d == 0, D(), D::select(is_negligible, two_to(-632), error));
    error = D::select(rounded_score(score.dot.high, scale, score.addend) == -D::infinity(), -1, error);
    return {{D::select(is_negligible, D(), w.high), D::select(is_negligible, D(), w.low)}, error};
  }

 private:
  template <class D>
  HALF16_INLINE static D in_all_lanes(const wide_lane& x) {
    return D::from_bits(bits_of(x));
  }

  key_score<wide_lane> top_;
  wide_lane scale_;
  wide_lane relative_error_;
  wide_lane shift_;
  wide_lane ceiling_;  // of t, once it is shifted
};

// n and U, over the keys that are not hidden.
struct weight_sums {
  HALF16_INLINE void include(const pair_weight<wide_lane>& weight) {
    if (weight.is_level()) {
      ++level_keys;
    } else {
      rest = rest + weight.value;
      rest_error = rest_error + weight.error;
    }
  }

  uint64 level_keys = 0;
  double_pair<wide_lane> rest;
  wide_lane rest_error;
};

// A and B, with a column in each lane.
template <class D>
struct column_sums {
  HALF16_INLINE column_sums() : least_level(D::infinity()), lowest(D::infinity()), highest(-D::infinity()) {}

  HALF16_INLINE void include_level(const D& v) {
    level = level + v;
    least_level = min(least_level, half_binade(v));
    note(v);
  }
  HALF16_INLINE void include_other(const pair_weight<D>& weight, const D& v) {
    rest = rest + weight.value * v;
    rest_error = fma(weight.error, magnitude(v), rest_error);
    note(v);
  }

  D level;
  D least_level;  // as a half_binade
  double_pair<D> rest;
  D rest_error;
  D lowest, highest;  // of all the values
  D unweighted;       // Their plain sum is the output if it is not finite, since every weight is positive.

 private:
  HALF16_INLINE void note(const D& v) {
    lowest = min(lowest, v);
    highest = max(highest, v);
    unweighted = unweighted + v;
  }
};

struct pair_verdict {
  uint16 bits;
  bool is_open;
};

// Steps 5 and 6, for each midpoint that a bisection tries.
template <class Format>
HALF16_OUT_OF_LINE pair_verdict decide_in_pairs(const weight_sums& weights, const column_sums<wide_lane>& column) {
  if (!holds(magnitude(column.unweighted) < wide_lane::infinity())) {
    return {narrow<Format, binary64>(bits_of(column.unweighted)), false};
  }
  const wide_lane n = double(int64(weights.level_keys));
  const wide_lane level_error =
      error_of_sum(n * max(magnitude(column.lowest), magnitude(column.highest)),
                   unit_of_half_binade<Format>(column.least_level), size_t(weights.level_keys));
  bool is_open = false;
  const auto side = [&](const short_float& midpoint) {
    const wide_lane m = nearest_double(midpoint);
    // y lies among the values. That gives the sign of an output too small for any weight to show.
    if (holds(m <= column.lowest)) return holds(m == column.highest) ? 0 : 1;
    if (holds(m >= column.highest)) return -1;
    const wide_lane f = (two_sum(column.level, -(n * m)) + (column.rest - weights.rest * m)).high;
    const wide_lane bound = fma(magnitude(m), weights.rest_error, level_error + column.rest_error) * 2;
    is_open = is_open || !(holds(magnitude(f) > bound) || holds(bound == 0));
    return holds(f == 0) ? 0 : holds(f > 0) ? 1 : -1;
  };
  // The search first tries a few numbers around a guess. A result strictly between their ends has been compared with
  // the midpoints on both its sides, and so stands however poor the guess was. Otherwise all numbers are searched.
  const wide_lane guess = (column.level + column.rest.high) / (n + weights.rest.high);
  const interval<wide_lane> around = widened(interval<wide_lane>{guess, guess}, two_to(2 - Format::fraction_bits));
  const uint16 low = narrow<Format, binary64>(bits_of(around.low));
  const uint16 high = narrow<Format, binary64>(bits_of(around.high));
  uint16 bits = search_between<Format>(low, high, side);
  if (bits == low || bits == high) bits = search_between<Format>(Format::nan, Format::nan, side);
  return {bits, is_open};
}

}  // namespace h16::detail
