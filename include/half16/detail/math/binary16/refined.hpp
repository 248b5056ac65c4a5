// rcp, rsqrt and sqrt from a target's estimate and one step of Newton's method. Estimates differ between CPUs, and each
// result is right for any estimate within 1.5 * 2^-12. The limit on a step turns the NaN of 0 * infinity into a number.
#pragma once

#include "../../simd/optional_operations.hpp"
#include "arithmetic.hpp"
#include "roots.hpp"

namespace h16::detail {

template <class F>
HALF16_INLINE F refine(rcp_kernel /*function*/, const F& x) {
  const F r = reciprocal_estimate(x);
  return fma(min(F(1), fnma(x, r, 1)), r, r);
}

template <class F>
HALF16_INLINE F refine(rsqrt_kernel /*function*/, const F& x) {
  const F r = rsqrt_estimate(x);
  return fma(min(F(0.5f), fnma(x * r, r * 0.5f, 0.5f)), r, r);
}

// A root can lie just below a midpoint, but not so close above one, so the step falls a little short.
template <class F>
HALF16_INLINE F refine(sqrt_kernel /*function*/, const F& x) {
  const F limited = min(x, 0x1p60f);
  const F r = rsqrt_estimate(limited + 0x1p-60f);
  const F s = limited * r;
  return fma(fnma(s, r * 0.5f, 0.5f - 0x1p-25f), s, s);
}

template <class Kernel>
inline constexpr bool is_refinable = is_one_of<Kernel, rcp_kernel, rsqrt_kernel, sqrt_kernel>;

template <class Kernel>
struct refined {
  static constexpr method kind = method::lanes;

  // The divider works beside the other units, and can keep up with one of the four registers.
  template <class F>
  HALF16_INLINE static F evaluate(const F& x) {
    F y = refine(Kernel{}, x);
    if constexpr (F::target::has_fast_divider && !is_same<Kernel, rsqrt_kernel>)
      y.part[0] = Kernel::evaluate(x).part[0];
    return y;
  }
};

}  // namespace h16::detail
