// e^x and e^x - 1 in pairs of doubles. They need no table, so the same code serves SIMD.
//
// With k the integer nearest x / ln(2), and r = x - k ln(2), so that |r| < 0.347,
//
//   e^x = 2^k (1 + E),   E = e^r - 1 = r P(r),   P(r) = sum over j of r^j / (j + 1)!,   0.84 < P < 1.2.
//
// 1. r is off by under 3 u^2, and is exact if k is 0. See `reduced`.
// 2. P ends at j = 20, which leaves out under 2^-101.
// 3. The terms from j = 11 on add up to under 2^-45.5. They are summed in double, by Horner's rule, within 2.3u: u for
//    the first coefficient, u for the last sum, and the rest for the earlier steps, which r / 13 damps. That is under
//    2^-97.2.
// 4. The other steps keep what their roundings lose in a second double, which stays under 5u of the step's
//    coefficient. Its own roundings lose under 13 u^2 of that coefficient, and so under 16 u^2 in all.
// 5. So P is within 2^-96.7, and with the product and the part for r's low half, E is within 2^-96.5.
// 6. |E| < 0.42 (1 + E), so e^x is within 2^-97. Unless k is 0, |2^k E| < 2.1 |e^x - 1|, so that is within 2^-95.
//
// tests/rows/pair_bounds_test.cpp measures both.
#pragma once

#include "../math/series.hpp"
#include "double_pair.hpp"

namespace h16::detail {

// Of both functions, relative to the result, for an argument that is exact.
inline constexpr double pair_exponential_error = two_to(-95);

// An argument whose high part is NaN, or not less than this in size, is taken to be minus this. That gives 2^-865.6.
inline constexpr double pair_exponential_reach = 600;

// 1 / N!. The low part is right up to N = 11, where N! has 26 bits, so that its products with the two halves of the
// high part are exact.
template <int N>
struct inverse_factorial {
  static constexpr double factorial = N * inverse_factorial<N - 1>::factorial;
  static constexpr double high = 1 / factorial;
  static constexpr double upper_half = bit_cast<double>(bit_cast<uint64>(high) & ~uint64{0} << 27);
  static constexpr double low = ((1 - upper_half * factorial) - (high - upper_half) * factorial) / factorial;
};
template <>
struct inverse_factorial<0> {
  static constexpr double factorial = 1, high = 1, low = 0;
};

// The sum of r^(i - First) / i! for i from First to Last, by Horner's rule, for |r| < 0.347. The steps up to LastPair
// keep what their roundings lose, so the low part may be a few times what a pair's should.
template <int First, int LastPair, int Last, class D>
HALF16_INLINE constexpr double_pair<D> exponential_series(const D& r) {
  constexpr double high = inverse_factorial<First>::high;
  if constexpr (First == Last) {
    return {high, D()};
  } else if constexpr (First > LastPair) {
    return {fma(exponential_series<First + 1, LastPair, Last>(r).high, r, high), D()};
  } else {
    constexpr double low = inverse_factorial<First>::low;
    const double_pair<D> rest = exponential_series<First + 1, LastPair, Last>(r);
    if constexpr (D::size > 1) {
      // In SIMD an fma rounds once. The sum is within a factor of two of `high`, so their difference is exact, and the
      // second fma gives what the first lost, within u of that.
      const D sum = fma(rest.high, r, high);
      const D lost = fma(rest.high, r, D(high) - sum);
      return {sum, fma(rest.low, r, First <= 2 ? lost : lost + low)};
    } else {
      const double_pair<D> product = two_product(rest.high, r);
      const double_pair<D> sum = fast_two_sum(D(high), product.high);
      return {sum.high, fma(rest.low, r, (product.low + low) + sum.low)};
    }
  }
}

template <class D>
HALF16_INLINE constexpr double_pair<D> kept_in_reach(const double_pair<D>& x) {
  const auto is_in_reach = magnitude(x.high) < pair_exponential_reach;
  return {D::select(is_in_reach, x.high, -pair_exponential_reach), D::select(is_in_reach, x.low, D())};
}

template <class D>
class pair_exponential {
 public:
  HALF16_INLINE constexpr explicit pair_exponential(const double_pair<D>& argument) {
    const double_pair<D> x = kept_in_reach(argument);
    constexpr double inverse_ln_2 = 1 / exact_ln_2;
    const nearest_exponent<D> k(x.high, D(inverse_ln_2));
    power_ = k.power();
    const double_pair<D> r = reduced(x, k.value());
    const double_pair<D> series = exponential_series<1, 11, 21>(r.high);
    const double_pair<D> product = two_product(series.high, r.high);
    // To first order, r.low adds r.low e^r.
    const D of_low = fma(r.low, product.high, r.low);
    excess_ = fast_two_sum(product.high, fma(series.low, r.high, product.low) + of_low);
  }

  [[nodiscard]] HALF16_INLINE constexpr double_pair<D> value() const {
    const double_pair<D> sum = fast_two_sum(D(1), excess_.high);
    return scaled(fast_two_sum(sum.high, sum.low + excess_.low));
  }

  // 2^k - 1 is exact as a pair, and 0 if k is.
  [[nodiscard]] HALF16_INLINE constexpr double_pair<D> less_one() const {
    return scaled(excess_) + two_sum(power_, D(-1));
  }

 private:
  // ln(2) is split in three. The first two parts have at most 42 bits and |k| < 2^10, so their products are exact.
  // So is the first difference: unless k is 0, it is a multiple of 2^-54 and under 1/2. Only the low parts are rounded,
  // and they add up to under u.
  HALF16_INLINE static constexpr double_pair<D> reduced(const double_pair<D>& x, const D& k) {
    const D first = fnma(k, D::from_bits(0x3fe62e42fefa3800), x.high);
    const double_pair<D> second = two_sum(first, k * D::from_bits(0xbd2ef35793c76000));
    const double_pair<D> sum = two_sum(second.high, x.low);
    return {sum.high, fnma(k, D::from_bits(0x3a8cc01f97b57a08), second.low + sum.low)};
  }

  [[nodiscard]] HALF16_INLINE constexpr double_pair<D> scaled(const double_pair<D>& x) const {
    return {x.high * power_, x.low * power_};
  }

  D power_;                // 2^k
  double_pair<D> excess_;  // E
};

template <class D>
HALF16_INLINE constexpr double_pair<D> exp_of_pair(const double_pair<D>& x) {
  return pair_exponential<D>(x).value();
}

inline constexpr double rough_pair_exponential_error = two_to(-69);

// e^x in under half the steps, for lanes of SIMD.
//
// 1. k times the double nearest ln(2) cancels exactly in an fma: unless k is 0, r is a multiple of 2^-54 and under 1/2.
// 2. The rest of the argument is under 2^-43, and off by under 2^-95. Taking it to first order, and with the high part
//    of the series alone, loses under 2^-86.
// 3. The series ends at r^16, which leaves out under 2^-74.2. The terms from r^6 on add up to under 2^-18.5, and are
//    within 2.3u, as in step 3 above: 2^-70.3. The steps in pairs lose under 2^-100.
// 4. As e^r > 0.706, all that is within 2^-69.6.
//
// The low part may be up to 2^-42 of the high one. A sum of pairs then loses 2u of it more, which the bound covers.
template <class D>
HALF16_INLINE double_pair<D> rough_exp_of_pair(const double_pair<D>& argument) {
  static_assert(D::size > 1);
  const double_pair<D> x = kept_in_reach(argument);
  constexpr double inverse_ln_2 = 1 / exact_ln_2;
  const nearest_exponent<D> k(x.high, D(inverse_ln_2));
  const double_pair<D> y = exponential_series<0, 5, 16>(fnma(k.value(), exact_ln_2, x.high));
  const D rest = fnma(k.value(), D::from_bits(0x3c7abc9e3b39803f), x.low);  // That is ln(2) - exact_ln_2.
  return {y.high * k.power(), fma(y.high, rest, y.low) * k.power()};
}

}  // namespace h16::detail
