// softmax and log_softmax in float and in double. The top is the element with the greatest scale * x, and each term is
// e^-t, where t = |scale (x - top)|. A mask makes t infinite.
#pragma once

#include "../math/series.hpp"
#include "../sum/peak.hpp"
#include "row_operation.hpp"

namespace h16::detail {

// The greatest element, and the least but for masks.
template <class Format>
struct unmasked_range : greatest_keys {
  static constexpr int key_count = 2;
  template <class Halves>
  HALF16_INLINE static void make_keys(Halves& first, Halves& second) {
    detail::make_keys<Format>(first);
    second = Halves(0 - first);  // A mask has the least key, which is its own negative.
  }

  [[nodiscard]] HALF16_INLINE bool is_nan() const {
    return first >= key_of<Format>(Format::infinity) || first == least_key;
  }
  [[nodiscard]] HALF16_INLINE bool is_constant() const { return first == -second; }
  [[nodiscard]] HALF16_INLINE double top(bool is_reversed) const {
    return peak<Format>::of(is_reversed ? short(-second) : first).template value<double>();
  }
  [[nodiscard]] HALF16_INLINE wide_lane width() const { return wide_lane(top(false)) - top(true); }
};

// 2^r for |r| <= 1/2: Taylor's series, less the multiples of Chebyshev's polynomials that take it from degree 13 to 9.
// They add up to 1.4e-14, which is 176 roundings of 2^-1/2. The coefficients and Horner's rule add under 16.
struct economized_exp2 {
  static constexpr double error = 192 * double_rounding;
  static constexpr series<10> values = [] {
    series<14> taylor{1, exp2_ratio{}};
    for (int degree = 13; degree > 9; --degree) {
      double term = taylor.terms[degree];
      for (int k = 1; 2 * k <= degree; ++k) {
        term *= -double((degree - 2 * k + 2) * (degree - 2 * k + 1)) / (16 * k * (degree - k));
        taylor.terms[degree - 2 * k] -= term;
      }
    }
    series<10> kept{1, exp2_ratio{}};
    for (int i = 0; i < 10; ++i) kept.terms[i] = taylor.terms[i];
    return kept;
  }();
};

// The scale, in the forms that the stages need.
struct softmax_scale {
  HALF16_HOST_INLINE explicit softmax_scale(uint32 float_bits) : bits(float_bits) {
    // A scale of 0 would make NaN of a mask. This one is as good as 0 to double, and the last stage has the bits.
    const wide_lane exact = wide_lane::from_bits(widen<binary64, binary32>(bits));
    const wide_lane size = at_least(magnitude(exact), two_to(-600));
    value = value_of(size | sign_of(exact));
    rate = value_of(size / exact_ln_2);
    reach = value_of(wide_lane(1000) / rate);
  }

  [[nodiscard]] HALF16_INLINE bool is_negative() const { return bits >= binary32::sign; }

  uint32 bits;
  double value;
  double rate;   // |scale| / ln(2)
  double reach;  // the distance from the top at which a term is 2^-1000, as all further ones are taken to be
};

// Where |x| is beyond the limit, a target may give any value near that.
template <class D>
HALF16_INLINE D size_up_to(const D& x, double limit) {
  return at_most(magnitude(x), limit);
}

// The first sum is of the terms. For log_softmax the second leaves out those of the top and its equals.
template <bool IsLog>
class exponential_summer {
 public:
  HALF16_INLINE exponential_summer() {}
  template <class Op, class Extent>
  HALF16_INLINE exponential_summer(const Op& op, const Extent& range)
      : top_(range.top(op.scale.is_negative())), rate_(op.scale.rate), reach_(op.scale.reach) {}

  // Its relative error is the polynomial's and 4 t roundings: those of the difference, of ln(2), and of two products.
  template <class D>
  [[nodiscard]] HALF16_INLINE D term(const D& x) const {
    constexpr double shift = nearest_integer<D>::shift;
    const D distance = size_up_to(x - top_, reach_);
    const D shifted = fused_minus(distance, rate_, shift);
    const D fraction = fused_minus(distance, rate_, D(shift) - shifted);
    return add_bits(polynomial<economized_exp2>(fraction), shifted.template shifted_left<binary64::fraction_bits>());
  }

  template <class D>
  HALF16_INLINE D add(const D& x, D& all, D& others) const {
    const D y = term(x);
    all = all + y;
    if constexpr (IsLog) others = others + D::select(x == top_, D(), y);
    return y;
  }

 private:
  double top_ = 0;
  double rate_ = 0;
  double reach_ = 0;
};

// The relative error of a term that matters, where none does past that t.
template <class Format>
HALF16_INLINE wide_lane error_of_term(const softmax_scale& scale, const unmasked_range<Format>& range, int greatest_t) {
  const wide_lane t = at_most(magnitude(range.width() * scale.value), greatest_t);
  return fused(t, 4 * double_rounding, double{economized_exp2::error});
}

// Past this t a term is under 2^-64 of the least number.
template <class Format>
inline constexpr int negligible_t = (64 - Format::unit_exponent) * 7 / 10;

template <class Format>
class softmax_row {
 public:
  HALF16_INLINE softmax_row() {}

  // Where there is a second sum, it is of saved terms that have a scale of their own.
  // In the sum, the terms' errors weigh as the terms do, and the mean of t so weighted is at most ln(n).
  template <class Op>
  HALF16_INLINE softmax_row(const Op& op, const row_length& n, unmasked_range<Format> range, const row_sums& sums)
      : terms_(op, range), factor_(value_of(wide_lane(1) / sums.first)), is_nan_(range.is_nan()) {
    const int log_of_count = int(bits_of(n.count) >> binary64::fraction_bits) - binary64::bias + 1;
    const wide_lane of_terms =
        error_of_term(op.scale, range, log_of_count) + error_of_term(op.scale, range, negligible_t<Format>);
    relative_ = value_of(of_terms + (n.sum_error + 3 * double_rounding));
    float_factor_ = nearest_float(bits_of(sums.second) == 0 ? factor_ : value_of(wide_lane(1) / sums.second));
  }

  [[nodiscard]] HALF16_INLINE bool is_nan() const { return is_nan_; }
  [[nodiscard]] HALF16_INLINE bool has_first_stage() const { return true; }

  // It starts from the term that the sum took, rounded to float. The factor and the product round too.
  template <class F>
  [[nodiscard]] HALF16_INLINE bracket<F> first_stage(const F& saved_term, const column<F>& /*at*/) const {
    return around_product<Format>(saved_term, F(float_factor_));
  }

  template <class D>
  [[nodiscard]] HALF16_INLINE bracket<D> second_stage(const D& x, const column<D>& /*at*/) const {
    const D y = terms_.term(x) * factor_;
    return widened<D>({y, y}, relative_);
  }

 private:
  exponential_summer<false> terms_;
  double factor_ = 0;
  double relative_ = 0;
  float float_factor_ = 0;
  bool is_nan_ = false;
};

// An output is rational only in a constant row, and is a tie only at 1 / 2^25, which the last stage has time for.
struct no_ties {
  template <class... Facts>
  HALF16_INLINE explicit no_ties(Facts... /*of_row*/) {}

  template <class D>
  [[nodiscard]] HALF16_INLINE bracket<D> narrow(const bracket<D>& y, const D& /*x*/, const column<D>& /*at*/) const {
    return y;
  }
};

// ln(1 + x) for x >= 0, within 32 roundings.
HALF16_INLINE wide_lane log_of_one_plus(const wide_lane& x) {
  const wide_lane whole = x + 1;
  const int exponent = int(bits_of(whole * 1.4142135F) >> binary64::fraction_bits) - binary64::bias;
  const wide_lane excess = exponent == 0 ? x : fused(whole, two_to(-exponent), -1);
  return (odd_polynomial<log2_series<wide_lane>>(excess / (excess + 2)) + exponent) * exact_ln_2;
}

// y = -t - L, where L is the logarithm of the sum. Both have one sign, so errors are relative. L may be tiny, so it
// comes from the sum less the top's own term. It is 0 only beside masks alone, and only then is a zero output positive.
template <class Format>
class log_softmax_row {
  using lane = wide_lane;

 public:
  HALF16_INLINE log_softmax_row() {}

  template <class Op>
  HALF16_INLINE log_softmax_row(const Op& op, const row_length& n, unmasked_range<Format> range, const row_sums& sums)
      : scale_(op.scale.value), top_(range.top(op.scale.is_negative())), is_nan_(range.is_nan()) {
    const bool is_top_apart = holds(lane(sums.first) - sums.second < 1.5F);
    const bool is_alone = is_top_apart && range.is_constant();
    if (!is_nan_ && !is_alone)
      log_ = value_of(log_of_one_plus(is_top_apart ? lane(sums.second) : lane(sums.first) - 1));
    // `narrow` compares L with numbers down to the product of two least ones. The sum's relative error is at most L's
    // absolute one, and if the top is kept apart, at most its relative one too.
    const lane of_sum = error_of_term(op.scale, range, negligible_t<Format> + negligible_t<binary32>) + n.sum_error;
    log_error_ =
        value_of(fused(lane(log_), 40 * double_rounding, of_sum * (is_top_apart ? at_most(lane(log_), 1) : 1.0625F)));

    float_scale_ = op.scale.bits & binary32::magnitude;
    float_top_ = nearest_float(top_);
    minus_log_ = is_alone ? 0 : bit_cast<uint32>(nearest_float(log_)) | binary32::sign;
    has_first_stage_ = float_scale_ != 0 && holds(range.width() < two_to(128) - two_to(104));
  }

  [[nodiscard]] HALF16_INLINE bool is_nan() const { return is_nan_; }
  [[nodiscard]] HALF16_INLINE bool has_first_stage() const { return has_first_stage_; }

  // The difference or L rounds, and then their sum.
  template <class F>
  [[nodiscard]] HALF16_INLINE bracket<F> first_stage(const F& x, const column<F>& /*at*/) const {
    const F distance = magnitude(x - float_top_);
    return around_float<Format>(fused_minus(distance, F::from_bits(float_scale_), F::from_bits(minus_log_)));
  }

  template <class D>
  [[nodiscard]] HALF16_INLINE bracket<D> second_stage(const D& x, const column<D>& /*at*/) const {
    const D size = magnitude((x - top_) * scale_) + log_;
    return widened<D>({D() - (size + log_error_), D() - (size - log_error_)}, 5 * double_rounding);
  }

  // Where one element stands far above the rest, -t is often a midpoint M, and L too small to show in y. The products
  // here are exact, and -t is the sum of two doubles, so -t - M has a small relative error even where it is 0.
  template <class D>
  [[nodiscard]] HALF16_INLINE bracket<D> narrow(const bracket<D>& y, const D& x, const column<D>& /*at*/) const {
    const D boundary = boundary_in<Format>(y);
    const D a = x * scale_;
    const D b = D(top_) * scale_;
    const D rounded = a - b;
    const D like_b = a - rounded;
    const D lost = (a - (rounded + like_b)) + (like_b - b);
    const D excess = (rounded - boundary) + lost;
    const D error = fused(magnitude(excess), 8 * double_rounding, log_error_);
    return narrowed_by(y, boundary, excess - log_ > error, D(log_) - excess > error);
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
