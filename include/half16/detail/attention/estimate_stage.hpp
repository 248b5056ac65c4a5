// The first stage of attention: one pass over the keys in double, a tile at a time, with a bound on its error. The
// terms of the proof are in exact/one_lane.hpp.
//
// A key's exponent is z = rate q·k + addend log2(e), where rate = scale log2(e), and its weight is w = 2^(z - r). The
// reference r is an integer that rises as higher exponents appear, and the sums so far are then rescaled. That is by a
// power of two, and so is exact. In the end r - 1.5 <= max z <= r, so Σ w > 1/3. Let d be the width of a head, S at
// least Σ |q k| for every key that is seen, and V at least |v| for every key of a column that is added in.
//
// 1. Products of 16-bit numbers are exact in double, so q·k is off by at most 1.001 d u S.
// 2. Each of the two products in z is within 4u, and |addend log2(e)| <= |z| + |rate| S. With the sum's rounding, z is
//    off by under u ((d + 8) |rate| S + 5 |z|).
// 3. Take a key with r - z <= 120. Then |z| <= |r| + 120, forming r - z loses at most 120u, and the exponential 192u.
//    An error in an exponent changes the weight by under 0.7 times as much of itself. So the weight is within
//      E = u ((d + 8) |rate| S + 4 |r| + 1000).
//    If E is over 2^-12, or is NaN, the outputs are left open.
// 4. Any other key, a hidden one too, gets a weight of at most 2^-120, and should have one under 2^-119. Even 2^40 of
//    them move y by under 2^-75 V, which the slack in E covers. What a rescaled sum loses to underflow is far less.
// 5. Weights w (1 + e) with |e| <= E move y by |Σ w e (v - y)| / Σ w (1 + e) <= 2 V E / (1 - E).
// 6. A tile has 16 to 128 keys, unless it is the last, and is summed by itself. So a term passes through at most
//    128 + keys / 16 additions within its part of the keys, and at most 256 more where parts are merged. With G for
//    error_of_additions of that, and a few more for the product and the quotient, the two sums move y by at most 2 V G.
//
// So y is within V (2.1 E + 2.1 G) of the estimate. No weight is 0, so a value that is not finite makes its column's
// estimate so, and that output is open too.
#pragma once

#include "../exact/double_exponential.hpp"
#include "../exact/interval.hpp"
#include "../exact/sum_error.hpp"
#include "attention_problem.hpp"

namespace h16::detail {

inline constexpr size_t most_key_parts = 256;
inline constexpr double log2_of_e = 1 / exact_ln_2;
inline constexpr double deepest_exponent = 120;
inline constexpr double no_reference = -two_to(900);  // below any finite exponent

// As sqrt_or_more, but in lanes, and 0, infinity and NaN are their own roots. So a column of zeros has no error, and
// what is not finite leaves its output open.
template <class D>
HALF16_INLINE D root_of_squares(const D& x) {
  const D tangent = add_bits(x, D::from_bits(binary64::one + 1)).template shifted_right<1>();
  return D::select((x > D()) & (x < D::infinity()), tangent, x);
}

template <class D>
HALF16_INLINE D key_exponent(const D& dot, const D& rate, const D& addend) {
  return rounded_score(dot, rate, addend * log2_of_e);
}

// The exponential works on bits, and could turn a NaN into a number. Adding 0 times the distance brings the NaN back.
template <class D>
HALF16_INLINE D key_weight(const D& exponent, const D& reference) {
  const D distance = min(reference - exponent, deepest_exponent);
  return fma(distance, D(), exp2_of_minus(distance, 1));
}

// What a query has gathered from its keys so far, beside the sums of its columns.
template <class D>
struct HALF16_PER_FLAGS running_weights {
  HALF16_INLINE static D reference_above(const D& exponent) { return nearest_integer<D>(exponent).value() + 1; }

  // Returns the factor by which the sums of the columns must be rescaled.
  HALF16_INLINE D raise_reference(const D& least) {
    const D raised = max(reference, least);
    const D factor = nearest_exponent<D>(max(reference - raised, -deepest_exponent)).power();
    reference = raised;
    total = total * factor;
    return factor;
  }

  // Takes in another part of the keys. Each column's sum is then `own` times its own plus `other` times that part's.
  struct factors {
    D own, other;
  };
  HALF16_INLINE factors merge(running_weights&& other) {
    const D own_factor = raise_reference(other.reference);
    const D other_factor = other.raise_reference(reference);
    total = total + other.total;
    return {own_factor, other_factor};
  }

  D reference{no_reference};
  D total;
};

// The intervals of a query's outputs.
template <class D>
class output_intervals {
 public:
  // `squares` is |q|^2 times a bound on |k|^2, whose root serves as S by Cauchy and Schwarz.
  template <class H>
  HALF16_INLINE output_intervals(const attention_problem<H>& p, size_t key_count, const running_weights<D>& weights,
                                 const D& squares)
      : sees_none_((weights.reference == D(no_reference)) & (weights.total == weights.total)),
        inverse_total_(D(1) / weights.total) {
    const D dot_size = magnitude(D(p.scale) * log2_of_e) * root_of_squares(squares);
    const D of_weights =
        fma(dot_size, double(int(p.width) + 8), fma(magnitude(weights.reference), 4, 1000)) * double_roundoff;
    const D of_sums = error_of_additions(400 + key_count / 16);
    relative_radius_ = D::select(of_weights <= two_to(-12), (of_weights + of_sums) * 2.125, D::nan());
  }

  // `value_squares` is at least V^2. Where nothing can be said, the ends are -1 and 1, which never round alike.
  [[nodiscard]] HALF16_INLINE interval<D> of_column(const D& sum, const D& value_squares) const {
    const D y = D::select(sees_none_, D(), sum * inverse_total_ + D());  // Adding +0 makes -0 positive.
    const D radius = D::select(sees_none_, D(), relative_radius_ * root_of_squares(value_squares));
    const D low = y - radius;
    const D high = y + radius;
    const auto is_bounded = high - low < D::infinity();
    return {D::select(is_bounded, low, -1), D::select(is_bounded, high, 1)};
  }

 private:
  typename D::mask sees_none_;
  D inverse_total_;
  D relative_radius_;
};

}  // namespace h16::detail
