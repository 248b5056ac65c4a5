// exp, sigmoid and tanh of floats, from 2^t = 2^k (1 + r Q(r)), where k is the integer nearest t and r = t - k.
#pragma once

#include "../../exact/pair_exponential.hpp"
#include "binary32_kernel.hpp"

namespace h16::detail {
namespace f32 {

inline constexpr double log2_e = 1 / exact_ln_2;

// 2^(a b), for |a b| <= 160. Q is within q = 2^-43.4, its roundings included, and r Q(r) lies between -0.293 and 0.415.
// approximate exp2m1_slope[9] from -0.5 to 0.5: expm1(v * log(2)) / v
template <class D>
class power_of_two {
 public:
  HALF16_INLINE constexpr power_of_two(const D& a, const D& b) : k_(a, b), r_(fma(a, b, k_.negated())) {}

  // Within q 0.293 / 0.707 + 3u < 2^-44.6, if r is exact. An error d in r adds d log(2).
  HALF16_INLINE constexpr D value() const { return fma(polynomial<exp2m1_slope>(r_), r_, 1) * k_.power(); }

  // 2^(a b) - 1, for a b >= 0. Cancellation is worst at k = 1 and r = -1/2, where it is within q 0.586 / 0.414 + 4u,
  // which is under 2^-42.8.
  HALF16_INLINE constexpr D less_one() const {
    const D power = k_.power();
    return fma(polynomial<exp2m1_slope>(r_) * r_, power, power - 1);
  }

 private:
  nearest_exponent<D> k_;
  D r_;
};

// Beyond 110 either way, exp and sigmoid round as they do there. Up to there, the constant log2_e and the product with
// it put at most 2u 159 into r, so e^x is within 2^-44.6 + 2^-45.2 < 2^-43.8.
struct from_exponential : estimated<43> {
  template <class F>
  HALF16_INLINE static constexpr F limited(const F& x) {
    return limited_to(x, -110, 110);
  }
};

// Within 2^-95. It is long, so the functions share one copy.
template <class D>
HALF16_OUT_OF_LINE constexpr pair_exponential<D> exp_in_pairs(const D& high, const D& low = D()) {
  return pair_exponential<D>({high, low});
}

}  // namespace f32

template <>
struct for_floats<exp_kernel> : f32::from_exponential {
  template <class D>
  HALF16_INLINE static constexpr D evaluate(const D& x) {
    return f32::power_of_two<D>(x, f32::log2_e).value();
  }

  template <class D>
  HALF16_INLINE static constexpr int side(const exact_number& m, const exact_number& x) {
    return f32::sign_of_pair(f32::exp_in_pairs(f32::in_double<D>(x)).value() + -f32::in_double<D>(m));
  }
};

// 1 / (1 + e^-x) has at most the error of e^-x, and 2u more. It exceeds m if 1 > m (1 + e^-x).
template <>
struct for_floats<sigmoid_kernel> : f32::from_exponential {
  template <class D>
  HALF16_INLINE static constexpr D evaluate(const D& x) {
    return 1 / (f32::power_of_two<D>(x, -f32::log2_e).value() + 1);
  }

  // Near 0 the result is 1/2 + x / 4 - x^3 / 48 + ..., and for an x with few digits the first two terms are often a
  // midpoint. The rest then pulls it towards 1/2.
  template <class F>
  HALF16_INLINE static void close_known_lanes(F& inner, F& outer, const F& x) {
    const auto is_on_tangent = ((inner - 0.5f) + (outer - 0.5f)) * 2 == x;
    inner = F::select(is_on_tangent & (x < 0), outer, inner);
    outer = F::select(is_on_tangent, inner, outer);
  }

  template <class D>
  HALF16_INLINE static constexpr int side(const exact_number& m, const exact_number& x) {
    if (((f32::in_double<D>(m) - 0.5f) * 4 == f32::in_double<D>(x)).all()) return x.negative ? 1 : -1;
    const double_pair<D> sum = f32::exp_in_pairs(-f32::in_double<D>(x)).value() + D(1);
    return -f32::sign_of_pair(sum * f32::in_double<D>(m) + D(-1));
  }
};

// E / (E + 2), with E = e^(2 |x|) - 1, has at most the error of E, and 2u more. From 10 on it rounds to 1. The error of
// 2u in 2 |x| log2_e adds at most 2u (1 + 2 |x|) <= 42u to that of E, and the sum is under 2^-42.7.
template <>
struct for_floats<tanh_kernel> : f32::estimated<42> {
  template <class D>
  HALF16_INLINE static constexpr D evaluate(const D& x) {
    const D e = f32::power_of_two<D>(min(magnitude(x), 10), 2 * f32::log2_e).less_one();
    return (e / (e + 2)) | sign_of(x);
  }

  // With E = e^2x - 1 for either sign of x, it exceeds m if E > m (E + 2).
  template <class D>
  HALF16_INLINE static constexpr int side(const exact_number& m, const exact_number& x) {
    const double_pair<D> e = f32::exp_in_pairs(f32::in_double<D>(x) * 2).less_one();
    return f32::sign_of_pair(e - (e + D(2)) * f32::in_double<D>(m));
  }
};

}  // namespace h16::detail
