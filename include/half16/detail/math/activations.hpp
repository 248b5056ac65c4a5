// Activations. Each works from its lower tail at a = |x|, where relative accuracy is hardest to keep, and limits a to
// where that tail has rounded to 0.
#pragma once

#include "exp.hpp"
#include "log.hpp"

namespace h16::detail {

// 1 / (1 + 2^(a * factor))
template <class P, class F>
HALF16_INLINE constexpr F logistic_tail(const F& a, const F& factor) {
  const exponential<F> split(a, factor);
  return 1 / fused(polynomial<P>(split.rest), split.power, 1);
}

// x G(x) for a gate with G(x) + G(-x) = 1 and G(-a) = tail.
template <class F>
HALF16_INLINE constexpr F gated(const F& x, const F& a, const F& tail) {
  return fused_minus(tail, a, at_least(x, F::minus_zero()));
}

// fit 1 / (1 + exp(-x)): sigmoid_p[6] pieces
HALF16_KERNEL(sigmoid, x) {
  const F tail = logistic_tail<sigmoid_p>(at_most(magnitude(x), 18), F(log2_e));
  return F::select(x > 0, 1 - tail, tail);
}

// fit x / (1 + exp(-x)): silu_p[6] pieces
HALF16_KERNEL(silu, x) {
  const F a = at_most(magnitude(x), 21);
  return gated(x, a, logistic_tail<silu_p>(a, F(log2_e)));
}

// The square root of the tail falls gently enough for a quotient. Its numerator is expanded about the far end, where
// it would otherwise cancel.
// fit x * erfc(-x / sqrt(2)) / 2: gelu_p[5] gelu_q[8] pieces
HALF16_KERNEL(gelu, x) {
  constexpr float end = 5.875f;
  const F a = at_most(magnitude(x), end);
  const F tail_root = polynomial<gelu_p>(end - a) / polynomial<gelu_q>(a);
  return gated(x, a, tail_root * tail_root);
}

// (1 + tanh(u)) / 2 is sigmoid(2u).
// fit x / (1 + exp(-sqrt(8 / pi) * (x + 44715 * x**3 / 10**6))): gelu_tanh_p[6] pieces
HALF16_KERNEL(gelu_tanh, x) {
  constexpr double linear = 2.302208198144325;  // sqrt(8 / pi) log2(e)
  const F a = at_most(magnitude(x), 5.5f);
  return gated(x, a, logistic_tail<gelu_tanh_p>(a, fused(a * a, float(0.044715 * linear), float(linear))));
}

// max(x, 0) + log(1 + e^-a)
// fit log1p(exp(x)): softplus_p[9] pieces
HALF16_KERNEL(softplus, x) {
  const F tail = exponential<F>(at_most(magnitude(x), 18), -log2_e).template evaluate<exp_p>();
  return fused(polynomial<softplus_p>(tail), tail, at_least(x, F(0)));
}

// log(x / (1 - x)) is odd about 1/2, and the ratio less 1 does not cancel there.
// fit log(x / (1 - x)): logit_p[3]
HALF16_KERNEL(logit, x) {
  const F lean = fused(x, 2, -1);
  const F nearer_end = at_most(x, 1 - x) + 0;
  return logarithm_of_one_plus<logit_p>(ln_2, magnitude(lean) / nearer_end) | sign_of(lean);
}

}  // namespace h16::detail
