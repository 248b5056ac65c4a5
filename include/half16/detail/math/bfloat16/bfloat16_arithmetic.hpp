// bfloat16's arithmetic and whole numbers. binary16's kernels serve wherever their intermediates stay normal.
#pragma once

#include "bfloat16_kernel.hpp"

namespace h16::detail {
namespace bf {

// From 256 on, every value is whole. The product makes a NaN quiet.
template <class Rounding, class F>
HALF16_INLINE constexpr F whole(const F& x) {
  return F::select(magnitude(x) < 256, Rounding::evaluate(x), x * 1);
}

// A huge dividend, such as the lowest value in a mask, is no trouble: a quotient may overflow. Only a subnormal
// quotient can be a tie.
struct quotient_inputs : with_ties<moderate> {
  template <class Raw>
  HALF16_INLINE static constexpr auto needs_double(const Raw& a, const Raw& b) {
    return sizes<-60>::needs_double(a) | moderate::needs_double(b);
  }
};

// Where subnormals are kept, rounding one IEEE operation to float first never changes the result. A subnormal sum is
// exact. So is a product from 2^-134 on, which has at most 16 digits, and a smaller one rounds to 0 either way. A
// subnormal quotient is a midpoint or over 2^-143 from one, and float is off by at most 2^-150.
using sum_inputs = if_flushed<with_ties<not_tiny>>;

struct fma_inputs : with_ties<normal> {
  template <class Raw>
  HALF16_INLINE static constexpr auto needs_double(const Raw& a, const Raw& b, const Raw& c) {
    return sizes<-55>::needs_double(a, b) | not_tiny::needs_double(c);
  }
};

}  // namespace bf

HALF16_BFLOAT16(add, (a, b), bf::sum_inputs) { return a + b; }
HALF16_BFLOAT16(sub, (a, b), bf::sum_inputs) { return a - b; }
HALF16_BFLOAT16(mul, (a, b), bf::if_flushed<bf::with_ties<bf::sizes<-63>>>) { return a * b; }
HALF16_BFLOAT16(div, (a, b), bf::if_flushed<bf::quotient_inputs>) { return a / b; }
HALF16_BFLOAT16(rcp, (x), bf::if_flushed<bf::sizes<-126, 126>>) { return 1 / x; }
HALF16_BFLOAT16(sqrt, (x), bf::if_flushed<bf::normal>) { return sqrt(x); }
HALF16_BFLOAT16(fdim, (a, b), bf::sum_inputs) { return fdim_kernel::evaluate(a, b); }

// As binary16's, the sum is rounded to odd, which needs only the sign of its error. That is exact if a b is, which has
// at most 16 digits. Otherwise:
// - |a b| < 2^-134, which is under half the gap between bfloat16s. The sum rounds to c, with or without an odd last
//   bit. If c is 0 there is no error, and the sum has the sign of a b.
// - a b overflows. Then the error is NaN and the sum stands, which is exact or rounds to infinity anyway.
HALF16_BFLOAT16(fma, (a, b, c), bf::if_flushed<bf::fma_inputs>) {
  const F sum = fma(a, b, c);
  return made_odd(sum, sum_error(a * b, c, sum));
}

HALF16_BFLOAT16(roundeven, (x), bf::normal) { return bf::whole<roundeven_kernel>(x); }
HALF16_BFLOAT16(floor, (x), bf::normal) { return bf::whole<floor_kernel>(x); }
HALF16_BFLOAT16(ceil, (x), bf::normal) { return bf::whole<ceil_kernel>(x); }
HALF16_BFLOAT16(trunc, (x), bf::normal) { return bf::whole<trunc_kernel>(x); }
HALF16_BFLOAT16(round, (x), bf::normal) { return bf::whole<round_kernel>(x); }
HALF16_BFLOAT16(modf_fraction, (x), bf::normal) { return modf_fraction_kernel::evaluate(limited_to(x, -256, 256)); }
HALF16_BFLOAT16(logb, (x), bf::normal) { return logb_kernel::evaluate(x * 1); }

// On bits, these two have no rare inputs.
template <>
struct for_bfloat16<relu_kernel> {
  static constexpr method kind = method::bits;
  template <class H>
  HALF16_INLINE static constexpr H evaluate(H x) {
    return chosen(both(sign_mask(x) != 0, !is_nan(x)), H{}, quieted(x));
  }
};

template <>
struct for_bfloat16<clamp_kernel> {
  static constexpr method kind = method::bits;
  template <class H>
  HALF16_INLINE static constexpr H evaluate(H x, H low, H high) {
    const H raised = chosen(isless_kernel::evaluate(x, low), low, quieted(x));
    return chosen(isless_kernel::evaluate(high, raised), high, raised);
  }
};

}  // namespace h16::detail
