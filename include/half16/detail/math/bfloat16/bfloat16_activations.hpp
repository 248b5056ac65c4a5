// bfloat16's error functions and activations.
#pragma once

#include "bfloat16_log.hpp"

namespace h16::detail {
namespace bf {

// Phi(-a), the tail of the normal distribution, from a and an exact number of which a^2 / 2 is the given multiple.
// approximate scaled_tail[4/5, 8/9] from 0 to 14.2: erfc(v / sqrt(2)) / 2 * exp(v * v / 2)
template <class F>
HALF16_INLINE constexpr F normal_tail(const F& a, const F& square, double multiple) {
  const F falling = power<F>(square, constant<F>(-multiple * exact_log2_e)).value();
  return falling * (polynomial<scaled_tail_above>(a) / polynomial<scaled_tail_below>(a));
}

// The lower tail of an activation nears the end of float's range at -First / 2, and has rounded to 0 at -End / 2.
template <int First, int End, bool IsNegative>
struct vanishing : normal {
  static constexpr bool has_fix_up = true;

  template <class Raw>
  HALF16_INLINE static constexpr auto needs_fix_up(const Raw& x) {
    return x.among(bits_of(-0.5f * First), bfloat16_format::sign | bfloat16_format::nan);
  }
  template <class Raw>
  HALF16_INLINE static constexpr auto needs_double(const Raw& x) {
    return x.among(bits_of(-0.5f * First), bits_of(-0.5f * End));
  }
  template <class F>
  HALF16_INLINE static constexpr F fix_up(const F& x, const F& y) {
    return F::select(x <= -0.5f * End, IsNegative ? F::minus_zero() : F(0), y);
  }
};

// For x times a gate that rises through 1/2. Half of a tiny x can be a midpoint, and the result is above it by less
// than double can show.
template <int First, int End>
struct gated : through_origin<vanishing<First, End, true>> {
  template <class F>
  HALF16_INLINE static constexpr F fix_up(const F& x, const F& y) {
    const F fixed = vanishing<First, End, true>::fix_up(x, y);
    return is_wide<F> ? F::select(magnitude(x) < 0x1p-60f, x * (0.5f + (sign_of(x) | 0x1p-40f)), fixed) : fixed;
  }
};

struct erfc_inputs : normal {
  template <class Raw>
  HALF16_INLINE static constexpr auto needs_double(const Raw& x) {
    return x.among(bits_of(9), bits_of(10));
  }
};

// 1 + e^-x. Near 0 sigmoid is almost a line, and so comes very near to midpoints.
// approximate exp2_closely[7, 12] from -0.5 to 0.5: exp2(v)
template <class F>
HALF16_INLINE constexpr F inverse_sigmoid(const F& x) {
  return power<F, exp2_closely>(min(x, 32), constant<F>(-exact_log2_e)).plus_one();
}

}  // namespace bf

// erf rounds to 1 from 2.19 on.
// approximate erf[4/5, 7/7] from 0 to 4.86: erf(sqrt(v)) / sqrt(v)
HALF16_BFLOAT16(erf, (x), bf::not_tiny) {
  const F limited = limited_to(x, -2.203125f, 2.203125f);
  const F square = limited * limited;
  return limited * polynomial<bf::erf_above>(square) / polynomial<bf::erf_below>(square);
}

// erfc(a) = 2 Phi(-a sqrt(2)), and erfc(-a) = 2 - erfc(a).
HALF16_BFLOAT16(erfc, (x), bf::erfc_inputs) {
  constexpr double root_2 = bit_cast<double>(0x3ff6a09e667f3bcd);
  const F a = min(magnitude(x), is_wide<F> ? 10 : 9);
  const F tail = 2 * bf::normal_tail(a * bf::constant<F>(root_2), a * a, 1);
  return bf::roughly(F::select(x < 0, 2 - tail, F::select(x >= 10, 0, tail)));
}

// erfinv(x) / x is smooth in log2(1 - x^2), which is above -7.01 for every x short of 1.
// approximate erfinv_slope[8, 14] from -7.01 to 0: erfinv(sqrt(1 - exp2(v))) / sqrt(1 - exp2(v))
HALF16_BFLOAT16(erfinv, (x), bf::not_tiny) {
  const F rest = fnma(x, x, 1);
  const F slope = polynomial<bf::erfinv_slope>(bf::log2_within(rest));
  return bf::roughly(x * F::select(rest > 0, slope, F::select(rest == 0, F::infinity(), F::nan())));
}

HALF16_BFLOAT16(sigmoid, (x), bf::vanishing<172, 192, false>) { return 1 / bf::inverse_sigmoid(x); }
HALF16_BFLOAT16(silu, (x), bf::gated<172, 200>) { return x / bf::inverse_sigmoid(x); }

// max(x, 0) - a Phi(-a), for a = |x|.
HALF16_BFLOAT16(gelu, (x), bf::gated<25, 28>) {
  const F a = min(magnitude(x), is_wide<F> ? 14 : 12.5f);
  return fnma(bf::normal_tail(a, a * a, 0.5f), a, max(x, F::minus_zero()));
}

// (1 + tanh(u)) / 2 is sigmoid(2u).
HALF16_BFLOAT16(gelu_tanh, (x), bf::gated<19, 21>) {
  constexpr double linear = -bit_cast<double>(0x3ff9884533d43651) * bf::exact_log2_e;  // -sqrt(8 / pi) log2(e)
  const F limited = is_wide<F> ? limited_to(x, -11, 8) : min(x, 8);
  const F factor = fma(limited * limited, bf::constant<F>(linear * 44715 / 1000000), bf::constant<F>(linear));
  return x / bf::power<F>(limited, factor).plus_one();
}

// max(x, 0) + log(1 + e^-|x|)
// approximate log1p_slope[8, 15] from 0 to 1: log1p(v) / v
HALF16_BFLOAT16(softplus, (x), bf::vanishing<172, 192, false>) {
  const F tail = bf::power<F>(min(magnitude(x), is_wide<F> ? 96 : 86), bf::constant<F>(-bf::exact_log2_e)).value();
  return fma(polynomial<bf::log1p_slope>(tail), tail, max(x, F(0)));
}

}  // namespace h16::detail
