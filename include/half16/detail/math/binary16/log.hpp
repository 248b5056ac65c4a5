// log(2^e m) = e log(2) + 2 atanh((m - 1) / (m + 1)), with m in [sqrt(1/2), sqrt(2)).
// Each function is for the base in which 2 has the logarithm log_2. All but logarithm_of_any leave inputs outside
// their domain to with_log_limits.
#pragma once

#include "pieces.hpp"

namespace h16::detail {

inline constexpr float ln_2 = 0x1.62e43p-1f;
// Of the two floats that it lies almost midway between, this one needs fewer corrections.
inline constexpr float log10_2 = 0x1.344134p-2f;

// The power of two that is nearest a positive and finite x by ratio.
template <class F>
struct binade {
  using format = typename F::format;

  HALF16_INLINE constexpr explicit binade(const F& x) : power(add_bits(x, F::from_bits(to_next)) & F::infinity()) {}
  // Near n / d. Subtracting bits divides to within an eighth.
  HALF16_INLINE constexpr binade(const F& n, const F& d)
      : power(add_bits(subtract_bits(n, d), F::from_bits(format::one + to_next)) & F::infinity()) {}

  HALF16_INLINE constexpr F exponent() const { return counted() - (unit + format::bias); }
  HALF16_INLINE constexpr F negated_exponent() const { return (unit + format::bias) - counted(); }

  F power;

 private:
  static constexpr auto to_next = format::one - bit_cast<typename F::bits>(typename F::scalar(0x1.6a09e6p-1f));
  static constexpr auto unit = typename F::scalar(format::least_normal);

  // Set in the low bits of 2^23, the exponent field counts ones.
  HALF16_INLINE constexpr F counted() const { return power.template shifted_right<format::fraction_bits>() | unit; }
};

// log(power (1 + s) / (1 - s)). Subtracting a zero, unlike adding one, keeps a -0.
template <class P, class F>
HALF16_INLINE constexpr F log_of_ratio(float log_2, const binade<F>& nearest, const F& s) {
  return fnma(nearest.negated_exponent(), log_2, odd_polynomial<P>(s));
}

template <class P, class F>
HALF16_INLINE constexpr F logarithm(float log_2, const F& x) {
  const binade<F> nearest(x);
  const F s = (x - nearest.power) / (x + nearest.power);
  // No result is -0, so the exponent can be scaled while the division runs.
  return fma(polynomial<P>(s * s), s, log_2 == 1 ? nearest.exponent() : nearest.exponent() * log_2);
}

// 1 + x loses the low bits of a small x, so it only picks the binade.
template <class P, class F>
HALF16_INLINE constexpr F logarithm_of_one_plus(float log_2, const F& x) {
  const binade<F> nearest(x + 1);
  return log_of_ratio<P>(log_2, nearest, (x - (nearest.power - 1)) / (x + (nearest.power + 1)));
}

// Puts right a logarithm y of an x that was 0, negative, infinite or NaN.
template <class F>
HALF16_INLINE constexpr F with_log_limits(const F& x, const F& y) {
  return F::select(x > 0, F::select(x < F::infinity(), y, x), F::select(x == 0, -F::infinity(), F::nan()));
}

template <class P, class F>
HALF16_INLINE constexpr F logarithm_of_any(float log_2, const F& x) {
  return with_log_limits(x, logarithm<P>(log_2, x));
}

// e log(2) + log(m), with m in [1, 2). This needs no fix-up.
template <class Table, class F>
HALF16_INLINE F logarithm_in_pieces(float log_2, const F& x) {
  const F m = significand_part(x);
  return fma(exponent_part(x), log_2, equal_pieces<Table>(m, 1, 2, m));
}

// 1 + x = 2^e (1 + t), and `inverse` is 2^-e. t is exact, and near 0 it is x itself, even for -0.
template <class Table, class F>
HALF16_INLINE F logarithm_of_one_plus_in_pieces(float log_2, const F& x) {
  const F sum = x + 1;
  const F inverse = subtract_bits(F::from_bits(F::format::one + bit_cast<uint32>(1.414f)), sum) & F::infinity();
  const F t = fma(x, inverse, -(1 - inverse));
  const F y = fnma(exponent_part(inverse), log_2, t * equal_pieces<Table>(t, -0.293f, 0.414f, t));
  return where_positive<at_zero::minus_infinity>(sum, y);
}

struct log_domain : positive_and_finite {
  template <class F>
  HALF16_INLINE static constexpr F fix_up(const F& x, const F& y) {
    return with_log_limits(x, y);
  }
};

// From +0 to just above -1. A NaN between them comes out right by itself.
struct log1p_domain : input_range<0, (binary16::sign | binary16::one) - 1, binary16::infinity> {
  template <class F>
  HALF16_INLINE static constexpr F fix_up(const F& x, const F& y) {
    return with_log_limits(x + 1, y);
  }
};

// For an odd function with poles at -1 and 1.
struct inside_unit : magnitude_below<binary16::one> {
  template <class F>
  HALF16_INLINE static constexpr F fix_up(const F& x, const F& y) {
    const F a = magnitude(x);
    return F::select(a < 1, y, F::select(a == 1, sign_of(x) | F::infinity(), F::nan()));
  }
};

// fit log(x): log_p[3] cubics
HALF16_KERNEL(log, x) { return logarithm<log_p>(ln_2, x); }
// fit 32 pieces of degree 2
HALF16_PIECES(log, x) { return logarithm_in_pieces<Table>(ln_2, x); }

// fit log2(x): log2_p[3] cubics
HALF16_KERNEL(log2, x) { return logarithm<log2_p>(1, x); }
// fit 32 pieces of degree 2
HALF16_PIECES(log2, x) { return logarithm_in_pieces<Table>(1, x); }

// fit log10(x): log10_p[3] cubics
HALF16_KERNEL(log10, x) { return logarithm<log10_p>(log10_2, x); }
// fit 32 pieces of degree 2
HALF16_PIECES(log10, x) { return logarithm_in_pieces<Table>(log10_2, x); }

template <>
struct usual_inputs<log_kernel> : log_domain {};
template <>
struct usual_inputs<log2_kernel> : log_domain {};
template <>
struct usual_inputs<log10_kernel> : log_domain {};

// fit log1p(x): log1p_p[3]
HALF16_KERNEL(log1p, x) { return logarithm_of_one_plus<log1p_p>(ln_2, x); }
// fit 32 pieces of degree 2
HALF16_PIECES(log1p, x) { return logarithm_of_one_plus_in_pieces<Table>(ln_2, x); }

// fit copy_sign(log2(1 + x), x): log2p1_p[3]
HALF16_KERNEL(log2p1, x) { return logarithm_of_one_plus<log2p1_p>(1, x); }
// fit 32 pieces of degree 2
HALF16_PIECES(log2p1, x) { return logarithm_of_one_plus_in_pieces<Table>(1, x); }

// fit copy_sign(log10(1 + x), x): log10p1_p[3]
HALF16_KERNEL(log10p1, x) { return logarithm_of_one_plus<log10p1_p>(log10_2, x); }
// fit 32 pieces of degree 2
HALF16_PIECES(log10p1, x) { return logarithm_of_one_plus_in_pieces<Table>(0x1.344136p-2f, x); }

template <>
struct usual_inputs<log1p_kernel> : log1p_domain {};
template <>
struct usual_inputs<log2p1_kernel> : log1p_domain {};
template <>
struct usual_inputs<log10p1_kernel> : log1p_domain {};

}  // namespace h16::detail
