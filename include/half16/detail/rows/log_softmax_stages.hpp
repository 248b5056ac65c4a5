// log_softmax in float and in double: y = -t - L, in the terms of softmax_stages.hpp.
#pragma once

#include "softmax_stages.hpp"

namespace h16::detail {

// ln(1 + x) for x >= 0, within 32u. With 1 + x = 2^k (1 + f) and 0.707 < 1 + f < 1.415, it is ln(2) (k + log2(1 + f)),
// and the series takes s = f / (f + 2). If k is 0, f is x itself. Otherwise rounding 1 + x moves the result, which is
// over 0.34, by at most 3u of it. s has 2u, the series 0.3u for the terms that it lacks and under 8u for its roundings,
// and the last sum, which is no smaller than the series, and the product with ln(2) have 3u.
HALF16_INLINE wide_lane log_of_one_plus(const wide_lane& x) {
  const wide_lane whole = x + 1;
  const int exponent = int(bits_of(whole * 1.4142135F) >> binary64::fraction_bits) - binary64::bias;
  const wide_lane excess = exponent == 0 ? x : fma(whole, two_to(-exponent), -1);
  const quick_lane s(value_of(excess / (excess + 2)));
  return value_of((odd_polynomial<log2_series<quick_lane>>(s) + exponent) * exact_ln_2);
}

// Both parts of y have one sign, so nothing cancels, and their relative errors bound that of y. Format is that of the
// outputs, and holds every element.
template <class Format>
class log_softmax_row {
  using lane = wide_lane;

 public:
  HALF16_INLINE log_softmax_row() {}

  // L may be tiny, so it is ln(1 + X), where X = T - 1 is found without cancelling. T less the terms below the top is
  // the number of tops. Where T < 4, the sums' errors are far too small to hide whether that is 1.
  // - If it is, X is the sum of the other terms.
  // - Otherwise T >= 2, or T is the CPU's rough sum, which leaves below_top at 0 and is used only above 1.75. X is then
  //   T - 1, and the subtraction adds only u, which the 40u has room for.
  //
  // Let the sum that is used be within r. An error dX moves L by dX / (1 + X). In the first case that is at most
  // r X / (1 + X) <= r min(L, 1), and in the second r T / T, with 1/16 more for the higher orders.
  //
  // r leaves out the errors of terms past the t below. Those are under 2^-128 g each, and 2^-88 g together, where g is
  // the least number of Format times the least float. A t or a -t - M that is not 0 is at least g / 2, so the spare u
  // in the bounds of both stages and of sides_of covers them. Where t is 0 and they are much of L, y rounds to -0 as
  // both ends do. Where -t - M is 0, all that counts is that L is positive.
  //
  // L is 0 only for one element beside masks, and only then is a zero output positive.
  template <class Op, class Extent>
  HALF16_INLINE log_softmax_row(const Op& op, const row_length& n, Extent range,
                                const exponential_sums<double, true>& sums)
      : scale_(op.scale.value), top_(range.top(op.scale.is_negative())), is_nan_(range.is_nan()) {
    const bool is_top_apart = is_under(sums.terms, 2) && holds(lane(sums.terms) - sums.below_top < 1.5F);
    const bool is_alone = is_top_apart && range.is_constant();
    if (!is_nan_ && !is_alone)
      log_ = value_of(log_of_one_plus(is_top_apart ? lane(sums.below_top) : lane(sums.terms) - 1));
    const lane of_sum =
        error_of_term<Format>(op.scale, range, negligible_t<Format> + negligible_t<binary32>) + n.sum_error;
    log_error_ =
        value_of(fma(lane(log_), 40 * double_roundoff, of_sum * (is_top_apart ? min(lane(log_), 1) : 1.0625F)));

    float_scale_ = op.scale.bits & binary32::magnitude;
    float_top_ = nearest_float(top_);
    minus_log_ = is_alone ? 0 : bit_cast<uint32>(nearest_float(log_)) | binary32::sign;
    has_first_stage_ =
        float_scale_ != 0 && is_under(value_of(of_sum), -25) && holds(range.width() < two_to(128) - two_to(104));
  }

  [[nodiscard]] HALF16_INLINE bool is_nan() const { return is_nan_; }
  [[nodiscard]] HALF16_INLINE bool has_first_stage() const { return has_first_stage_; }

  // The row's width is under the largest float, so only a mask's distance is infinite. t is within v, for the
  // difference. L is within v for its rounding to float, and within v more, as r < v / 2 and in the second case L >
  // 0.55. With the fma's rounding y is within 3v, which suits around_float.
  template <class F>
  [[nodiscard]] HALF16_INLINE interval<F> first_stage(const F& x, no_columns /*at*/) const {
    const F distance = magnitude(x - float_top_);
    return around_float<Format>(fnma(distance, F::from_bits(float_scale_), F::from_bits(minus_log_)));
  }

  // The difference, the product, the sum with L and that with its error each add u.
  template <class D>
  [[nodiscard]] HALF16_INLINE interval<D> second_stage(const D& x, no_columns /*at*/) const {
    const D size = magnitude((x - top_) * scale_) + log_;
    return widened<D>({D() - (size + log_error_), D() - (size - log_error_)}, 5 * double_roundoff);
  }

  [[nodiscard]] HALF16_INLINE bool can_tell_sides() const { return true; }

  template <class D>
  [[nodiscard]] HALF16_INLINE interval<D> narrow(const interval<D>& y, const D& x, no_columns at) const {
    const D boundary = boundary_in<Format>(y);
    const sides<D> side = sides_of(boundary, x, at);
    return narrowed_by(y, boundary, side.is_above, side.is_below);
  }

  // Where one element stands far above the rest, -t is often a midpoint M, and L too small to show in y. So this tests
  // y - M = (-t - M) - L directly. The products a and b have at most 48 bits, and are exact. By Knuth's two-sum, -t = a
  // - b is exactly rounded + lost. If `rounded` is within a factor of two of M, their difference is exact. If not, it
  // is at least half of `rounded`, and far above `lost`. Either way `excess` is -t - M within 3u, even where that is 0.
  template <class D>
  [[nodiscard]] HALF16_INLINE sides<D> sides_of(const D& boundary, const D& x, no_columns /*at*/) const {
    const D a = x * scale_;
    const D b = D(top_) * scale_;
    const D rounded = a - b;
    const D like_b = a - rounded;
    const D lost = (a - (rounded + like_b)) + (like_b - b);
    const D excess = (rounded - boundary) + lost;
    const D error = fma(magnitude(excess), 8 * double_roundoff, log_error_);
    return {excess - log_ > error, D(log_) - excess > error};
  }

 private:
  double scale_ = 0;
  double top_ = 0;
  double log_ = 0;
  double log_error_ = 0;
  float float_top_ = 0;
  uint32 float_scale_ = 0;  // As bits, these two keep their subnormals and the sign of zero under any flags.
  uint32 minus_log_ = 0;
  bool is_nan_ = false;
  bool has_first_stage_ = false;
};

}  // namespace h16::detail
