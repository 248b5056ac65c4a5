// The formula of mixed_expression.hpp, with MPFR rounding each constant and each step.
#pragma once

#include "reference/binary16.hpp"
#include "reference/functions.hpp"

inline reference::Cases mixed_cases() {
  namespace r = reference;
  r::Cases cases;
  cases.name = "the mixed expression";
  for (unsigned i = 0; i < r::all_halves; i += 7) {
    const auto x = static_cast<r::Bits>(i);
    const r::Bits y = r::narrow(static_cast<double>(i * 31 % 4099) / 512 - 4);
    const r::Bits gates = r::add(r::sigmoid(x), r::tanh(r::add(r::mul(x, r::narrow(0.1)), y)));
    const r::Bits left = r::sub(r::narrow(2), r::mul(r::mul(y, gates), r::narrow(0.5)));
    cases.x.push_back(x);
    cases.y.push_back(y);
    cases.value.push_back(r::add(left, r::div(r::neg(r::erf(r::add(r::mul(x, y), x))), r::narrow(0.3))));
  }
  return cases;
}
