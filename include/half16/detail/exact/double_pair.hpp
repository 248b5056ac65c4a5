// Pairs of doubles, which have about 106 bits: the stage between double and the long numbers.
//
// D is lanes of double: a CPU's SIMD, quick_lane or wide_lane. The bounds hold whether its fma rounds once or twice.
// Operands must be finite and under 2^990. A step that underflows adds an absolute error under 2^-1070. The terms of
// the proofs are in one_lane.hpp, and u^2 is 2^-106. tests/rows/pair_bounds_test.cpp measures each bound.
#pragma once

#include "../math/round_to_odd.hpp"
#include "one_lane.hpp"

namespace h16::detail {

inline constexpr double pair_roundoff = two_to(-106);  // u^2

// The number high + low, where |low| <= u |high|. So `high` is within u of it, and has its sign.
template <class D>
struct HALF16_PER_FLAGS double_pair {
  D high{};
  D low{};
};

// a + b, exactly.
template <class D>
HALF16_INLINE constexpr double_pair<D> two_sum(const D& a, const D& b) {
  const D sum = a + b;
  return {sum, sum_error(a, b, sum)};
}

// The same in half the steps, if |a| >= |b|, or a is a multiple of b's ulp (Dekker).
template <class D>
HALF16_INLINE constexpr double_pair<D> fast_two_sum(const D& a, const D& b) {
  const D sum = a + b;
  return {sum, b - (sum - a)};
}

// a b, exactly.
template <class D>
HALF16_INLINE constexpr double_pair<D> two_product(const D& a, const D& b) {
  static_assert(D::size == 1 || D::target::width > 1, "product_error takes several lanes to have a fused fma");
  const D product = a * b;
  return {product, product_error(a, b, product)};
}

template <class D>
HALF16_INLINE constexpr double_pair<D> operator-(const double_pair<D>& a) {
  return {-a.high, -a.low};
}

// Off by at most 4 u^2 (|a| + |b|). With S for that sum of sizes, the two low parts add up to at most u S, and with
// the error of the high parts to 2u S, so the two roundings lose 3 u^2 S. Where the high parts cancel, their sum is a
// multiple of the lesser one's ulp, which suits fast_two_sum.
template <class D>
HALF16_INLINE constexpr double_pair<D> operator+(const double_pair<D>& a, const double_pair<D>& b) {
  const double_pair<D> sum = two_sum(a.high, b.high);
  return fast_two_sum(sum.high, sum.low + (a.low + b.low));
}
template <class D>
HALF16_INLINE constexpr double_pair<D> operator-(const double_pair<D>& a, const double_pair<D>& b) {
  return a + -b;
}

// Within 4 u^2 of the result itself, however much cancels. If -b is within a factor of two of a.high, their sum is
// exact, and nothing is rounded. If not, |a.high| <= 2 |sum|, so the one rounding is of at most 3u |sum|.
template <class D>
HALF16_INLINE constexpr double_pair<D> operator+(const double_pair<D>& a, const D& b) {
  const double_pair<D> sum = two_sum(a.high, b);
  return fast_two_sum(sum.high, sum.low + a.low);
}

// Within 4 u^2: the product with a.low loses u^2, and its sum with the error of the high product 2 u^2.
template <class D>
HALF16_INLINE constexpr double_pair<D> operator*(const double_pair<D>& a, const D& b) {
  const double_pair<D> product = two_product(a.high, b);
  return fast_two_sum(product.high, fma(a.low, b, product.low));
}

// Within 9 u^2: u^2 for leaving out the product of the low parts, as much for each of the two cross products, and
// 2 u^2 and 3 u^2 for the two sums.
template <class D>
HALF16_INLINE constexpr double_pair<D> operator*(const double_pair<D>& a, const double_pair<D>& b) {
  const double_pair<D> product = two_product(a.high, b.high);
  return fast_two_sum(product.high, fma(a.high, b.low, fma(a.low, b.high, product.low)));
}

// Within 24 u^2. The first quotient q is within 3u, so |a - b q| <= 3u |a|. That rest is off by 4 u^2 |a| for the
// product and 8 u^2 |a| for the difference, and dividing only the high parts loses 3u of it, which is 9 u^2 |a|.
template <class D>
HALF16_INLINE constexpr double_pair<D> operator/(const double_pair<D>& a, const double_pair<D>& b) {
  const D quotient = a.high / b.high;
  return fast_two_sum(quotient, (a - b * quotient).high / b.high);
}

// To and from a pair of plain doubles, which can be stored, and moved between a GPU's threads.
template <class D>
HALF16_INLINE double_pair<D> pair_in_lanes(const double_pair<double>& x) {
  return {D(x.high), D(x.low)};
}
template <class D>
HALF16_INLINE double_pair<double> from_lane(const double_pair<D>& x) {
  static_assert(D::size == 1);
  return {bit_cast<double>(first_lane_of(x.high.part[0])), bit_cast<double>(first_lane_of(x.low.part[0]))};
}

// The sum of a CPU's lanes, by D::size - 1 additions of pairs.
template <class D>
HALF16_INLINE double_pair<double> total_of_lanes(const double_pair<D>& x) {
  if constexpr (D::size == 1) {
    return from_lane(x);
  } else {
    uint64 high[D::size];
    uint64 low[D::size];
    x.high.store(&high[0]);
    x.low.store(&low[0]);
    double_pair<wide_lane> total;
    for (int i = 0; i < D::size; ++i) {
      total = total + double_pair<wide_lane>{wide_lane::from_bits(high[i]), wide_lane::from_bits(low[i])};
    }
    return from_lane(total);
  }
}

}  // namespace h16::detail
