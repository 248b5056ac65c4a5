// A norm's ties, decided in lanes of double, so that a row full of them stays fast.
//
// In the terms of norm_stages.hpp, z = (n x - S) / R, where R^2 = n Q - S^2 + n^2 epsilon. So y is the midpoint M just
// if
//
//   w (n x - S) = (M - b) R,
//
// which needs a rational R. Where R^2 can be had exactly and R has at most 26 bits, double can often test that equation
// exactly. R^2 has two parts, n Q - S^2 and n^2 epsilon, of which one is usually too small to show in double, and
// spoils that. But if the equation holds for the root of the other part alone, the true R is larger, so |y - b| < |M -
// b|, and y lies on b's side of M, however small the part left out is. With an epsilon of 1 and tiny elements, every w
// x that is a midpoint comes here. Any other case is left as it was.
#pragma once

#include "norm_stages.hpp"

namespace h16::detail {

template <int Bits, class D>
HALF16_INLINE typename D::mask fits_in_bits(const D& x) {
  return (x & D::from_bits(~uint64{0} << (binary64::fraction_bits + 1 - Bits))) == x;
}

// What the equation takes from the row.
struct tie_equation {
  double count;
  double sum;
  double root;
  bool is_whole_root;  // whether it is of both parts
};

template <class Format, class ColumnFormat, bool Centers>
class norm_ties {
  using lane = wide_lane;
  static constexpr int root_bits = 26;

 public:
  HALF16_INLINE norm_ties() {}

  // Each product here is exact because its factors' bits add up to at most 53, and each sum is tested.
  template <class Op>
  HALF16_INLINE norm_ties(const Op& op, const row_length& n, least_magnitude<Format> least,
                          const moments<double, Centers>& sums)
      : count_(n.count), sum_(sums.elements) {
    const lane scaled_squares = lane(sums.squares) * count_;
    const lane squared_sum = lane(sum_) * sum_;
    const lane square = scaled_squares - squared_sum;
    const lane of_epsilon = lane(op.epsilon) * count_ * count_;
    const lane whole = square + of_epsilon;
    if (!is_under(count_, 42)) return;
    const bool is_square_exact = has_exact_moments(n, sums.squares, least.unit_exponent()) &&
                                 bits_in(count_) + bits_in(sums.squares) <= 53 && bits_in(sum_) <= 26 &&
                                 holds(is_exact_difference(square, scaled_squares, squared_sum));
    const bool is_epsilon_exact = is_under(op.epsilon, 128) && bits_in(op.epsilon) + 2 * bits_in(count_) <= 53;
    is_whole_root_ = is_square_exact && is_epsilon_exact && holds(is_exact_difference(whole, square, -of_epsilon)) &&
                     take_sqrt(whole);
    if (is_whole_root_ || bits_of(op.epsilon) == 0) {
      has_sqrt_ = is_whole_root_;
    } else if (holds(of_epsilon > square)) {
      // Where the equation holds and M is not b, x is not the mean, so the part left out is positive.
      const bool is_sum_exact = !Centers || has_exact_sum(n, sums.squares, least.unit_exponent());
      has_sqrt_ = is_epsilon_exact && is_sum_exact && take_sqrt(of_epsilon);
    } else {
      has_sqrt_ = is_square_exact && take_sqrt(square);
    }
  }

  [[nodiscard]] HALF16_INLINE bool can_tell_sides() const { return has_sqrt_; }
  // Only if it can_tell_sides.
  [[nodiscard]] HALF16_INLINE tie_equation equation() const { return {count_, sum_, root_, is_whole_root_}; }

  template <class D, class Columns>
  [[nodiscard]] HALF16_INLINE interval<D> narrow(const interval<D>& y, const D& x, const Columns& at) const {
    if (!has_sqrt_) return y;
    const D boundary = boundary_in<Format>(y);
    const sides<D> side = sides_of(boundary, x, at);
    return narrowed_by(y, boundary, side.is_above, side.is_below);
  }

  // n x is exact, as n < 2^42. The two products are exact where their factors' bits add up to at most 53. M has at most
  // 12, so only a difference M - b needs that checked.
  template <class D, class Columns>
  [[nodiscard]] HALF16_INLINE sides<D> sides_of(const D& boundary, const D& x, const Columns& at) const {
    const D scaled = x * count_;
    const D deviation = Centers ? scaled - sum_ : scaled;
    D rise = boundary;
    if constexpr (Centers) rise = boundary - at.bias;
    auto is_on = (deviation * at.weight == rise * root_) & fits_in_bits<52 - ColumnFormat::fraction_bits>(deviation);
    if constexpr (Centers) {
      is_on = is_on & is_exact_difference(deviation, scaled, D(sum_)) & is_exact_difference(rise, boundary, at.bias) &
              fits_in_bits<53 - root_bits>(rise);
    }
    if (!is_whole_root_) return {is_on & (rise < D()), is_on & (rise > D())};
    is_on = is_on & (magnitude(rise) > D());  // Else z or w is 0, and the signs of zeros matter.
    return {is_on, is_on};
  }

 private:
  // From the first bit that is set to the last.
  HALF16_INLINE static int bits_in(double x) {
    const uint64 significand = bits_of(x) | binary64::least_normal;
    return binary64::fraction_bits + 1 - top_bit(significand & (0 - significand));
  }

  HALF16_INLINE bool take_sqrt(const lane& square) {
    const lane r = sqrt(square);
    root_ = value_of(r);
    return holds(fits_in_bits<root_bits>(r) & (r * r == square) & (r > lane()));
  }

  double count_ = 0;
  double sum_ = 0;
  double root_ = 0;
  bool has_sqrt_ = false;
  bool is_whole_root_ = false;
};

}  // namespace h16::detail
