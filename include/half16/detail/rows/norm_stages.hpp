// rms_norm and layer_norm in double and in float. For a row of n elements,
//
//   S = sum of x,   Q = sum of x^2,   mu = S / n,   V = sum of (x - mu)^2 = Q - S^2 / n,
//   z = (x - mu) / sqrt(V / n + epsilon),   y = w z + b.
//
// rms_norm does not center: its mu is 0, its V is Q, and it has no b. Squares are exact in double. So with e the row's
// sum_error, the computed sums s and q have
//
//   |q - Q| <= e Q,   |s - S| <= e sum |x| <= e sqrt(n Q).
//
// The terms of the proofs are in exact/one_lane.hpp.
#pragma once

#include "../exact/units.hpp"
#include "row_operation.hpp"

namespace h16::detail {

template <class V, bool Centers>
struct moments {
  HALF16_INLINE void add(const moments& other) {
    squares += other.squares;
    if constexpr (Centers) elements += other.elements;
  }

  HALF16_CALLS_EITHER_SIDE
  template <class Function>
  HALF16_INLINE auto map(const Function& f) const {
    moments<decltype(f(squares)), Centers> result{f(squares)};
    if constexpr (Centers) result.elements = f(elements);
    return result;
  }

  V squares{};
  V elements{};  // only if it centers
};

template <class V, bool HasBias>
struct weight_and_bias {
  HALF16_CALLS_EITHER_SIDE
  template <class Function>
  HALF16_INLINE auto map(const Function& f) const {
    using Result = weight_and_bias<decltype(f(weight)), HasBias>;
    if constexpr (HasBias) {
      return Result{f(weight), f(bias)};
    } else {
      return Result{f(weight), {}};
    }
  }

  V weight;
  conditional<HasBias, V, no_columns> bias;
};

template <bool Centers>
struct moment_summer {
  template <class Op, class Extent>
  HALF16_INLINE moment_summer(const Op& /*op*/, const Extent& /*extent*/) {}

  template <class D>
  HALF16_INLINE D add(const D& x, moments<D, Centers>& sums) const {
    sums.squares = fma(x, x, sums.squares);
    if constexpr (Centers) sums.elements = sums.elements + x;
    return x;
  }
};

// Whether q < 2^47 unit^2, for a unit of the elements, and so Q <= 2^48 unit^2. Then q is exact, with five bits to
// spare that `center` needs. So is s, since each |x| is 0 or at least the unit, and so sum |x| <= Q / unit <= 2^48
// unit. Sums that lack more bits than those five have a lower limit.
HALF16_INLINE bool has_exact_moments(const row_length& n, double squares, int unit_exponent) {
  const int spare_bits = n.missing_bits > 5 ? n.missing_bits : 5;
  return is_under(squares, 52 + 2 * unit_exponent - spare_bits);
}

// At least the sum of |x|.
HALF16_INLINE double sum_of_sizes(const row_length& n, double squares) {
  return sqrt_or_more(value_of(wide_lane(squares) * n.count));
}

// Whether s is exact.
HALF16_INLINE bool has_exact_sum(const row_length& n, double squares, int unit_exponent) {
  return is_under(sum_of_sizes(n, squares), 52 + unit_exponent - n.missing_bits);
}

// norm_row's first stage for elements of any size. It suits a GPU, where subnormal floats cost no time. The row's
// factor is split into a power of two, `scale`, and a normal float. Ends that are not finite tell nothing, since a step
// may have overflowed.
//
// Steps 1 to 3 of that stage hold as they are. They do without centering too, where the center, the offset and b are 0,
// and 2r < 0.125v. In place of step 4, each rounding may underflow by 2^-150. That of the scaled difference does so
// only if the scale is under 1, and then so is the factor. So z moves by at most 3 * 2^-150, and an end by
//
//   (3 |w| + 2) 2^-150  <  5.125v 2^-125 (|w| + 1),
//
// which is the least that the last term of the size adds to its distance from y.
template <class Format, bool Centers>
struct underflowing_stage {
  template <class F>
  [[nodiscard]] HALF16_INLINE interval<F> ends(const F& x, const weight_and_bias<F, Centers>& at) const {
    F bias;
    if constexpr (Centers) bias = at.bias;
    const F y = fma(fma((x - center) * scale, factor, offset), at.weight, bias);
    const F size = magnitude(y) + fma(magnitude(bias), 0.625F, fma(magnitude(at.weight), 0x1p-125F, 0x1p-125F));
    return {ready_to_narrow<Format>(fnma(size, error, y)), ready_to_narrow<Format>(fma(size, error, y))};
  }

  float center;
  float scale;
  float factor;
  float offset;  // the row's, times its whole factor
  float error;
};

// The weights and biases have ColumnFormat, which is Format or binary32.
template <class Format, class ColumnFormat, bool Centers>
class norm_row {
  using lane = quick_lane;
  using sums_type = moments<double, Centers>;
  // If so, float has room for any product of an element and a weight, exactly.
  static constexpr bool is_all_binary16 = is_same<ColumnFormat, binary16>;

 public:
  HALF16_INLINE norm_row() {}

  // The factor is 1 / sqrt(spread), where spread = V / n + epsilon.
  //
  // 1. The computed V has an error from the sums, and up to 12u more (see `center`). Without centering the first is
  //    within e. With it, it is an absolute error, which is divided by n spread here. Call it h in both cases.
  // 2. Both terms of the spread are positive, so it is within h + 12u + 3u, for 1 / n and the fma.
  // 3. The factor has half of that, 0.5625 h with the higher orders, and 2u for the root and the quotient: 9.5u.
  // 4. second_stage adds at most 12u.
  //
  // So z is off by at most relative_ |z| + absolute_, where the second is what the error of the mean adds. This holds
  // while relative_ < 2^-10. Otherwise V may have cancelled, and the row is left to the last stage.
  //
  // If `rest_of_sum` is given, s is the double nearest S, and that is the double nearest S - s.
  template <class Op>
  HALF16_INLINE norm_row(const Op& op, const row_length& n, least_magnitude<Format> least, const sums_type& sums,
                         const double* rest_of_sum = nullptr) {
    lane deviations(sums.squares);  // V
    lane deviations_error;
    if constexpr (Centers) center(n, least.unit_exponent(), sums, rest_of_sum, deviations, deviations_error);
    const lane spread = fma(deviations, n.inverse, op.epsilon);
    const lane factor = lane(1) / sqrt(spread);
    factor_ = value_of(factor);

    const lane of_sums = Centers ? deviations_error * n.inverse * factor * factor : lane(n.sum_error);
    relative_ = value_of(fma(of_sums, 0.5625F, 24 * double_roundoff));
    if (has_rough_mean()) absolute_ = value_of(factor * mean_error_ * 1.125F);

    // A V that has only a relative error is 0 just when the exact one is. A finite Q is under 2^1000, and so is the
    // factor of a positive spread.
    const bool is_zero_exact = !Centers || bits_of(deviations_error) == 0;
    is_nan_ = !is_under(sums.squares, 1000) || (is_zero_exact && bits_of(magnitude(spread)) == 0);
    // An infinite epsilon makes each z a zero with the sign of x - mu, which an inexact mean may get wrong.
    const bool has_sure_signs = !has_rough_mean() || bits_of(factor) != 0;
    is_bounded_ = is_under(relative_, -10) && is_under(factor_, 1000) && has_sure_signs;
    prepare_first_stage(n, least.unit(), sums.squares);
  }

  [[nodiscard]] HALF16_INLINE bool is_nan() const { return is_nan_; }
  [[nodiscard]] HALF16_INLINE bool has_first_stage() const { return has_first_stage_; }
  // If so, z in double is close enough for a first stage, and only the range of float can stand in the way.
  [[nodiscard]] HALF16_INLINE bool has_close_factor() const { return has_close_factor_; }
  [[nodiscard]] HALF16_INLINE bool has_rough_mean() const { return bits_of(mean_error_) != 0; }
  // If so, the mean's error is a reason why there is no first stage.
  [[nodiscard]] HALF16_INLINE bool needs_exact_mean() const {
    return !has_first_stage_ && holds(lane(mean_error_) * two_to(17) > magnitude(lane(offset_)));
  }
  // If so, knowing a larger unit would gain nothing.
  [[nodiscard]] HALF16_INLINE bool has_tight_bounds() const {
    return has_first_stage_ && bits_of(absolute_) == 0 && is_under(relative_, -40);
  }

  // Let r bound the relative error of z in double. The factor is rounded to float, which adds v.
  //
  // Without centering, r < 2^-28. If all is binary16, x w is exact. Otherwise x times the factor adds v. So the last
  // product is within 2.1v before it is rounded, as around_product needs.
  //
  // With centering, r < 2^-16, and z = fma(x - c, factor, offset * factor), with c and the offset as in `center`.
  // 1. If x - c is exact, rounding the offset's product loses at most v |offset| <= v |x - mu|. If not, x and c differ
  //    in size by over 2^12, so |offset| <= 2^-7 |x - c|, and the two roundings together lose at most 1.02v |x - mu|.
  // 2. With the factor's rounding and the fma's, z is within 3.02v + r.
  // 3. y = fma(z, w, b) loses v |y|, and forming an end as much again. As |w z| <= |y| + |b|, an end must be away from
  //    y by
  //      (5.02v + r) |y| + (3.02v + r) |b|  <  (5.125v + 2r) (|y| + 0.625 |b|).
  // 4. y and the ends may underflow by 2^-150 each, which the 2^-104 covers many times over. If all is binary16,
  //    |w z| is 0 or over 2^-125, so only cancelling against b can make y so small, and b's term covers that.
  //
  // An infinite y leaves a NaN at one end, and so is open. Both ends are NaN only where w z + b is.
  template <class F, class Columns>
  [[nodiscard]] HALF16_INLINE interval<F> first_stage(const F& x, const Columns& at) const {
    if constexpr (Centers) {
      const F y = fma(fma(x - float_center_, float_factor_, float_offset_), at.weight, at.bias);
      const F size = is_all_binary16 ? fma(magnitude(at.bias), 0.625F, magnitude(y))
                                     : magnitude(y) + fma(magnitude(at.bias), 0.625F, 0x1p-104F);
      return {ready_to_narrow<Format>(fnma(size, float_error_, y)),
              ready_to_narrow<Format>(fma(size, float_error_, y))};
    } else if constexpr (is_all_binary16) {
      return around_product<Format>(x * at.weight, F(float_factor_));
    } else {
      return around_product<Format>(at.weight, x * float_factor_);
    }
  }

  // Only if it has_close_factor.
  [[nodiscard]] HALF16_INLINE underflowing_stage<Format, Centers> first_stage_with_underflow() const {
    const int shift = is_under(factor_, -100) ? -64 : is_under(factor_, 100) ? 0 : 64;
    const float factor = nearest_float(value_of(lane(factor_) * two_to(-shift)));
    return {float_center_, bit_cast<float>(binary32::power_of_two(shift)), factor,
            nearest_float(value_of(lane(offset_) * double{factor} * two_to(shift))),
            Centers ? float_error_ : 5.25F * float_roundoff};
  }

  // The 12u that the constructor allows, in multiples of |x - m|: 2u for x - c, which is at most twice as large, up to
  // 6u for the offset, which is no larger, and u each for their sum, the product with the factor, the end z -+ error,
  // and the product with w. The sum with b is the u of `widened`. Without centering there are just the two products.
  //
  // Each end is w z + b at one end of z, so zeros and infinities come out as in an fma.
  template <class D, class Columns>
  [[nodiscard]] HALF16_INLINE interval<D> second_stage(const D& x, const Columns& at) const {
    if constexpr (Centers) {
      if (HALF16_UNLIKELY(!is_bounded_)) return {-D::infinity(), D::infinity()};
      const D z = ((x - center_) + offset_) * factor_;
      const D error = fma(magnitude(z), relative_, absolute_) ^ sign_of(at.weight);
      return widened<D>({fma(z - error, at.weight, at.bias), fma(z + error, at.weight, at.bias)}, double_roundoff);
    } else {
      const D y = x * factor_ * at.weight;
      return widened<D>({y, y}, relative_);
    }
  }

 private:
  // Let m = s / n, and the center c be the number of Format nearest it. Then x - m = (x - c) + offset, where the offset
  // is c - m. No element is nearer to m than c is (but for m's roundings, which are 2^-38 of that distance), so
  //
  //   |offset| <= |x - m|,   |x - c| <= 2 |x - m|,
  //
  // and nothing cancels. c n is exact, so the rest r = s - c n has one rounding, and the offset -r / n has three. V is
  //
  //   A - r^2 / n,   where A = q - c (s + r) is the sum of (x - c)^2.
  //
  // Since 0 is a number of Format, |c - m| <= |m|. So |r| <= |s|, and 0 <= c (s + r) = n c (2m - c) <= s^2 / n.
  //
  // With exact moments, r^2 / n = n offset^2 <= V, so A <= 2V. There are two cases.
  // 1. c is a multiple of half the unit. Then r and s + r are too, and c (s + r) and A are multiples of unit^2 / 4 that
  //    are at most Q <= 2^48 unit^2. All are exact. Only r^2 / n and the last sum round, and V is within 4u.
  // 2. The unit is at most the ulp of the least nonzero |x|, so any c from half of that |x| up falls under 1. Otherwise
  //    |c|, and so |m|, is under half of every |x| but 0. Then each |x - m| >= |m|, so s^2 / n <= V. The roundings of
  //    r, s + r and the product lose at most 4u V together, that of A 2u V, those of r^2 / n 5u V, and the last sum
  //    u V: 12u in all.
  //
  // With inexact moments, q is off by e Q, and s^2 / n by 2 |S| e sqrt(n Q) / n <= 2e Q. The same 12 roundings are each
  // of at most Q. The mean is off by e sqrt(n Q) / n, unless s is exact after all.
  //
  // With the rest of the sum, m stands for the true mean. c n is a double, so it is no nearer to S than s is:
  // |S - s| <= |r|, and |s - c n| <= 2 |r|. So the three roundings of r lose at most 4u of it, which is 3u more than
  // above. The bound on V has room for that, since s is now within u.
  HALF16_INLINE void center(const row_length& n, int unit_exponent, const sums_type& sums, const double* rest_of_sum,
                            lane& deviations, lane& deviations_error) {
    const lane squares(sums.squares);
    const lane sum(sums.elements);
    const lane mean = sum * n.inverse;
    const lane nearest = rounded_to_ulp<Format, 0>(mean, magnitude(mean));
    const lane rest_of_double = fnma(nearest, n.count, sum);
    const lane rest = rest_of_sum != nullptr ? rest_of_double + *rest_of_sum : rest_of_double;
    const lane offset = lane() - rest * n.inverse;
    center_ = value_of(nearest);
    offset_ = value_of(offset);
    deviations = fma(rest, offset, fnma(nearest, sum + rest, squares));
    if (has_exact_moments(n, sums.squares, unit_exponent)) return;
    deviations_error = squares * (3 * n.sum_error + 16 * double_roundoff);
    if (rest_of_sum != nullptr || has_exact_sum(n, sums.squares, unit_exponent)) return;
    mean_error_ = value_of(lane(sum_of_sizes(n, sums.squares)) * n.inverse * n.sum_error);
  }

  // The first stage needs x - c, the factor and z to be normal floats or zero, and r to be small. As n (x - mu) is a
  // multiple of the unit, |x - mu| is 0 or at least unit / n. Q < 2^250 keeps |x - c| under 2^126. The mean's error is
  // a relative one of z once it is divided by the least that |x - mu| can be, which is |offset| less that error.
  HALF16_INLINE void prepare_first_stage(const row_length& n, double unit, double squares) {
    const lane least = lane(is_under(factor_, 0) ? factor_ : 1) * (unit * n.inverse);
    const lane error = has_rough_mean()
                           ? lane(mean_error_) / max(magnitude(lane(offset_)) - mean_error_, lane()) + relative_
                           : lane(relative_);
    has_close_factor_ = is_bounded_ && is_between(factor_, -160, 160) && is_under(value_of(error), Centers ? -16 : -28);
    has_first_stage_ = has_close_factor_ && !is_under(value_of(least), -100) && is_between(factor_, -100, 100) &&
                       is_under(squares, 250);
    float_factor_ = nearest_float(factor_);
    if constexpr (Centers) {
      float_center_ = nearest_float(center_);
      float_offset_ = nearest_float(value_of(lane(offset_) * double{float_factor_}));
      float_error_ = nearest_float(value_of(fma(error, 2, 5.125F * float_roundoff)));
    }
  }

  double center_ = 0;
  double offset_ = 0;
  double factor_ = 0;
  double mean_error_ = 0;
  double relative_ = 0;
  double absolute_ = 0;
  float float_center_ = 0;
  float float_offset_ = 0;
  float float_factor_ = 0;
  float float_error_ = 0;
  bool is_nan_ = false;
  bool is_bounded_ = false;
  bool has_close_factor_ = false;
  bool has_first_stage_ = false;
};

}  // namespace h16::detail
