// The third stage of softmax and log_softmax, in pairs of doubles. The names t, T and L are those of
// softmax_stages.hpp.
//
// It starts from an interval of the second stage, takes the midpoint M in that, and finds on which side the output
// lies. That succeeds unless the two agree to about 85 bits. Of outputs that are floats, the second stage leaves about
// one in a million open, and so this stage runs on many rows of a language model's logits.
//
// Each term is within p = pair_exponential_error, since its argument is exact. Those past pair_exponential_reach, a
// mask's too, are taken to be 2^-865.6, and so are together off by under A = 2^-820. No term passes through more
// additions than there are terms, which with padding is under n + 64, and each addition of positive pairs is within
// 4 u^2. So a sum of terms is off by at most A, and by this much of itself:
//
//   r = p + 5 u^2 (n + 64).
//
// A CPU's SIMD first sums the terms of rough_exp_of_pair, whose error adds to r. They decide all but about one in 2^25
// of the outputs that come here.
#pragma once

#include "../exact/pair_exponential.hpp"
#include "log_softmax_stages.hpp"

namespace h16::detail {

// The elements that equal the top are counted apart, so that T - 1 can be found without cancelling.
struct pair_sums_of_terms {
  HALF16_INLINE void add(const pair_sums_of_terms& other) {
    below_top = from_lane(pair_in_lanes<wide_lane>(below_top) + pair_in_lanes<wide_lane>(other.below_top));
    tops += other.tops;
  }

  double_pair<double> below_top;
  double tops = 0;
};

// -t, exactly: each product has at most 48 bits. For a mask its high part is not finite.
template <class D>
HALF16_INLINE double_pair<D> minus_t_as_pair(const D& x, double top, double scale) {
  return two_sum(x * scale, -(D(top) * scale));
}

template <class D>
class pair_summer_of_terms {
 public:
  template <class Op, class Extent>
  HALF16_INLINE pair_summer_of_terms(const Op& op, const Extent& range)
      : top_(range.top(op.scale.is_negative())), scale_(op.scale.value) {}

  HALF16_INLINE void add(const D& x) {
    const double_pair<D> term = exp_of_pair(minus_t_as_pair(x, top_, scale_));
    const auto is_top = x == top_;
    below_top_ = below_top_ + double_pair<D>{D::select(is_top, D(), term.high), D::select(is_top, D(), term.low)};
    tops_ = tops_ + D::select(is_top, D(1), D());
  }

  [[nodiscard]] HALF16_INLINE pair_sums_of_terms total() const {
    return {total_of_lanes(below_top_), total_of_lanes(double_pair<D>{tops_, D()}).high};
  }

 private:
  double top_;
  double scale_;
  double_pair<D> below_top_;
  D tops_;
};

// ln(1 + x) for 0 <= x <= 2^40, within 2 pair_exponential_error. A guess g is within 34u, and with E = e^g - 1,
//
//   ln(1 + x) = g + ln(1 + d) = g + d - d^2 / 2 + ...,   where d = (x - E) / (1 + E), and |d| <= 35u g < 2^-43.
//
// The error of E, and 8 u^2 x for the difference, move d by (p + 8 u^2) x / (1 + x) <= (p + 8 u^2) ln(1 + x). The other
// roundings lose under 8u |d| <= 280 u^2 g, the rest of the series far less, and p is 2048 u^2.
HALF16_INLINE double_pair<wide_lane> log_of_one_plus(const double_pair<wide_lane>& x) {
  const wide_lane guess = log_of_one_plus(x.high);
  const double_pair<wide_lane> excess = pair_exponential<wide_lane>({guess, wide_lane()}).less_one();
  const wide_lane d = (x - excess).high / (excess.high + 1);
  return fast_two_sum(guess, fnma(d * 0.5F, d, d));
}

// Format is that of the outputs.
template <class Format, bool IsLog>
class softmax_pairs {
 public:
  using sums = pair_sums_of_terms;
  template <class D>
  using summer = pair_summer_of_terms<D>;

  // An error dX of X = T - 1 moves L by dX / (1 + X) <= r L + A. So T is within r, and L within r + 2p, but for A.
  template <class Op, class Extent>
  HALF16_INLINE softmax_pairs(const Op& op, const row_length& n, const Extent& range, const sums& of_row)
      : top_(range.top(op.scale.is_negative())),
        scale_(op.scale.value),
        relative_(value_of(fma(wide_lane(n.count) + 72, 5 * pair_roundoff, 3 * pair_exponential_error))) {
    const auto sum = pair_in_lanes<wide_lane>(of_row.below_top) + (wide_lane(of_row.tops) - (IsLog ? 1 : 0));
    if constexpr (IsLog) {
      total_ = from_lane(log_of_one_plus(sum));
    } else {
      total_ = from_lane(sum);
    }
  }

  // For a sum whose terms were rougher, by an error e. That moves T by e T, and L by e X / (1 + X) <= e min(L, 1).
  HALF16_INLINE void allow_for(double error) {
    relative_ = value_of(wide_lane(error) / (IsLog ? max(wide_lane(total_.high), 1) : 1) + relative_);
  }

  // The output is above M just if e^-t > M T, or for log_softmax if -t - M > L. Each side is within r + 2p + 8 u^2, and
  // their difference adds 4 u^2 of each. relative_ is r + 2p + 40 u^2, which leaves 28 u^2 for the roundings of the
  // test, and for the t < 2^-470 that stands in for a scale of 0. As M <= 1, each side is also off by at most A.
  template <class D>
  [[nodiscard]] HALF16_INLINE interval<D> narrow(const interval<D>& y, const D& x) const {
    const D boundary = boundary_in<Format>(y);
    double_pair<D> left = minus_t_as_pair(x, top_, scale_);
    double_pair<D> right = pair_in_lanes<D>(total_);
    if constexpr (IsLog) {
      left = left + -boundary;
    } else {
      left = exp_of_pair(left);
      right = right * boundary;
    }
    const D excess = (left - right).high;
    const D error = fma(magnitude(left.high) + magnitude(right.high), relative_, two_to(-819));
    return narrowed_by(y, boundary, excess > error, -excess > error);
  }

 private:
  double top_;
  double scale_;
  double relative_;
  double_pair<double> total_;  // T, or L
};

}  // namespace h16::detail
