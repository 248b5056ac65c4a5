// Fused functions of two arguments, for the CPU and the device. Called on single values, each is its own reference.
// On all values of x, with y spread over all values too, their later steps meet infinities, NaN, zeros and subnormals.
#pragma once

#include "half16/half16.hpp"

namespace expressions {

using h16::half16;

#define EXPRESSION(name, ...)                                             \
  struct name {                                                           \
    template <class T>                                                    \
    HALF16_HOST_DEVICE auto operator()(T x, [[maybe_unused]] T y) const { \
      __VA_ARGS__;                                                        \
    }                                                                     \
    half16 scale = half16::from_bits(0x3555);                             \
    int count = 2049;                                                     \
  };

EXPRESSION(swiglu, return silu(x) * y)
// The kernels that leave some inputs to a second step, each behind a step that makes such inputs.
EXPRESSION(rare_midway, return log(x - y) + exp(x * x) * rsqrt(-x) - log1p(x / y))
// Estimates, and integers that must keep their value.
EXPRESSION(estimates, return pow(fabs(x), y / 16) + hypot(x, scale) * pow(tanh(y), count) - ldexp(x, -3) * count)
EXPRESSION(conditions, return select((x < 0) & !(y == x), x* scale, select(isnan(y) | (x >= 3), 2, fmin(x, y))))
EXPRESSION(condition_as_result, return (x > y) ^ signbit(y))
EXPRESSION(equality_as_result, return floor(x) == x)
EXPRESSION(assignments, auto whole = x; auto sum = modf(x, &whole); for (int i = 0; i < 2; ++i) sum += whole * y;
           return h16::op::fma(sum, scale, copysign(1, y)))

#undef EXPRESSION

#define HALF16_FUSED_EXPRESSIONS(X) \
  X(swiglu) X(rare_midway) X(estimates) X(conditions) X(condition_as_result) X(equality_as_result) X(assignments)

// The y to go with the x of these bits.
constexpr unsigned short partner_of(unsigned bits) { return static_cast<unsigned short>(bits * 40503 >> 3); }

}  // namespace expressions
