// Activations, which limit x to where their lower tail has rounded to 0, and logit.
#pragma once

#include "exp.hpp"
#include "log.hpp"

namespace h16::detail {

// 1 + 2^(x * factor)
template <class P, class F>
HALF16_INLINE constexpr F one_plus_power(const F& x, const F& factor) {
  const exponential<F> split(x, factor);
  return fma(polynomial<P>(split.rest), split.power, 1);
}

// x w(x), for a weight with w(x) + w(-x) = 1, is max(x, 0) - a w(-a) for a = |x|.
template <class Table, class F>
HALF16_INLINE F weighted_in_pieces(const F& x, float end) {
  const F a = min(magnitude(x), end);
  return fnma(equal_pieces<Table>(a, 0, end), a, max(x, F::minus_zero()));
}

// fit 1 / (1 + exp(-x)): sigmoid_p[6] cubics
HALF16_KERNEL(sigmoid, x) { return 1 / one_plus_power<sigmoid_p>(limited_to(x, -18, 18), F(-log2_e)); }
// fit 32 pieces of degree 4
HALF16_PIECES(sigmoid, x) {
  const F tail = tail_pieces<Table>(x, 17.375f);
  return F::select(x < 0, tail, 1 - tail);
}

// fit x / (1 + exp(-x)): silu_p[6] cubics
HALF16_KERNEL(silu, x) {
  const F floored = max(x, -21);
  return floored / one_plus_power<silu_p>(min(floored, 21), F(-log2_e));
}
// fit 32 pieces of degree 4
HALF16_PIECES(silu, x) { return weighted_in_pieces<Table>(x, 20.5f); }

// max(x, 0) - a Phi(-a), for a = |x|. The square root of that tail falls gently enough for a quotient. Its numerator is
// expanded about the far end, where it would otherwise cancel.
// fit x * erfc(-x / sqrt(2)) / 2: gelu_p[5] gelu_q[8] cubics
HALF16_KERNEL(gelu, x) {
  constexpr float end = 5.875f;
  const F a = min(magnitude(x), end);
  const F tail_root = polynomial<gelu_p>(end - a) / polynomial<gelu_q>(a);
  return fnma(tail_root * tail_root, a, max(x, F::minus_zero()));
}
// fit 32 pieces of degree 4
HALF16_PIECES(gelu, x) { return weighted_in_pieces<Table>(x, 5.875f); }

// (1 + tanh(u)) / 2 is sigmoid(2u).
// fit x / (1 + exp(-sqrt(8 / pi) * (x + 44715 * x**3 / 10**6))): gelu_tanh_p[6] cubics
HALF16_KERNEL(gelu_tanh, x) {
  constexpr float linear = 0x1.26aec2p+1f;  // sqrt(8 / pi) log2(e)
  constexpr float cubic = 0x1.a5a7dp-4f;    // 0.044715 times that
  const F floored = max(x, -5.5f);
  const F limited = min(floored, 5.5f);
  const F factor = fma(limited * limited, -cubic, -linear);
  return floored / one_plus_power<gelu_tanh_p>(limited, factor);
}
// fit 32 pieces of degree 4
HALF16_PIECES(gelu_tanh, x) { return weighted_in_pieces<Table>(x, 5.375f); }

// max(x, 0) + log(1 + e^-|x|)
// fit log1p(exp(x)): softplus_p[8] cubics
HALF16_KERNEL(softplus, x) {
  const F tail = exponential<F>(min(magnitude(x), 18), -log2_e).template evaluate<exp_p>();
  return fma(polynomial<softplus_p>(tail), tail, max(x, F(0)));
}
// fit 32 pieces of degree 4
HALF16_PIECES(softplus, x) { return max(x, 0) + tail_pieces<Table>(x, 17.375f); }

// One division serves for x / (1 - x) and for the logarithm's own quotient.
// fit log(x / (1 - x)): logit_p[3]
HALF16_KERNEL(logit, x) {
  const F rest = 1 - x;
  const binade<F> nearest(x, rest);
  return log_of_ratio<logit_p>(ln_2, nearest, fnma(nearest.power, rest, x) / fma(nearest.power, rest, x));
}

template <>
struct usual_inputs<logit_kernel> : input_range<1, binary16::one - 1> {
  template <class F>
  HALF16_INLINE static constexpr F fix_up(const F& x, const F& y) {
    return F::select(x == 1, F::infinity(), F::select(x > 1, F::nan(), with_log_limits(x, y)));
  }
};

}  // namespace h16::detail
