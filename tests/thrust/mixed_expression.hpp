// One expression with every kind of node and constant. mixed_cases.hpp has its right results.
#pragma once

#include <half16/thrust.hpp>

// Thrust builds `_1 * 0.1f + _2` and `_1 * _2 + _1` itself. In float, or fused, they would have other bits.
HALF16_INLINE auto mixed_expression() {
  using namespace thrust::placeholders;
  using namespace h16::literals;
  namespace op = h16::op;
  return 2 - _2 * op::add(op::sigmoid(_1), op::tanh(_1 * 0.1f + _2)) * 0.5_h + -op::erf(_1 * _2 + _1) / 0.3;
}
