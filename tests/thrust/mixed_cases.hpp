// The formula of mixed_expression.hpp, with each step rounded once.
#pragma once

#include "reference/binary16.hpp"
#include "reference/functions.hpp"
#include "reference/real.hpp"

inline reference::Bits over_constant(reference::Bits x) {
  return reference::rounded(mpfr_div, reference::to_real(x), reference::Real(0.3));
}

inline reference::Cases mixed_cases() {
  namespace r = reference;
  r::Cases cases;
  cases.name = "the mixed expression";
  for (unsigned i = 0; i < r::all_halves; i += 7) {
    const auto x = static_cast<r::Bits>(i);
    const r::Bits y = r::narrow(static_cast<double>(i * 31 % 4099) / 512 - 4);
    const r::Bits gates = r::add(r::sigmoid(x), r::tanh(r::add(r::narrow(r::to_double(x) * 0.1F), y)));
    const r::Bits left = r::sub(r::narrow(2), r::mul(r::mul(y, gates), r::narrow(0.5)));
    cases.x.push_back(x);
    cases.y.push_back(y);
    cases.value.push_back(r::add(left, over_constant(r::neg(r::erf(r::add(r::mul(x, y), x))))));
  }
  return cases;
}
