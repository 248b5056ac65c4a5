// The IEEE operations. float has more than twice binary16's digits plus two, so rounding a sum, product, quotient or
// square root to float first never changes the result.
#pragma once

#include "../round_to_odd.hpp"

namespace h16::detail {

HALF16_KERNEL(add, a, b) { return a + b; }
HALF16_KERNEL(sub, a, b) { return a - b; }
HALF16_KERNEL(mul, a, b) { return a * b; }
HALF16_KERNEL(div, a, b) { return a / b; }
HALF16_KERNEL(rcp, x) { return 1 / x; }
HALF16_KERNEL(sqrt, x) { return sqrt(x); }
HALF16_KERNEL(fdim, a, b) { return F::select(a <= b, 0, a - b); }
HALF16_KERNEL(relu, x) { return F::select(x <= 0, 0, x); }

// The comparisons of std::clamp, so that it matters little which of the two a call finds.
HALF16_KERNEL(clamp, x, low, high) {
  const F raised = F::select(x < low, low, x);
  return F::select(high < raised, high, raised);
}

// The product is exact. An inexact sum is rounded to odd, so that it cannot pass for a midpoint.
HALF16_KERNEL(fma, a, b, c) { return odd_sum(a * b, c); }

}  // namespace h16::detail
