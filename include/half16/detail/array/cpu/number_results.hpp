// The queries as kernels whose result is a number, for arrays to store.
#pragma once

#include "../../math/binary16/integral.hpp"
#include "../../math/exact.hpp"

namespace h16::detail {

template <class H, class Result>
HALF16_INLINE constexpr H as_number(Result result) {
  if constexpr (is_same<Result, bool>) {
    return with_bits<H>(format_of<H>::one & -int{result});
  } else {
    return H(result);
  }
}

// An integer has no -0.
HALF16_KERNEL(lround_number, x) { return F::select(x == x, round_kernel::evaluate(x) + 0, 0); }
HALF16_KERNEL(lrint_number, x) { return F::select(x == x, roundeven_kernel::evaluate(x) + 0, 0); }
HALF16_KERNEL(ilogb_number, x) { return F::select(x == x, logb_kernel::evaluate(x), float(FP_ILOGBNAN)); }
HALF16_ON_BITS(H, fpclassify_number, x) {
  constexpr H nan = FP_NAN, infinite = FP_INFINITE, normal = FP_NORMAL, subnormal = FP_SUBNORMAL, zero = FP_ZERO;
  const H finite =
      chosen(size_bits(x) < format_of<H>::least_normal, chosen(size_bits(x) == 0, zero, subnormal), normal);
  return chosen(is_finite(x), finite, chosen(is_nan(x), nan, infinite));
}

template <class Kernel>
using with_number_result = conditional<
    is_one_of<Kernel, lround_kernel, llround_kernel>, lround_number_kernel,
    conditional<is_one_of<Kernel, lrint_kernel, llrint_kernel>, lrint_number_kernel,
                conditional<is_same<Kernel, ilogb_kernel>, ilogb_number_kernel,
                            conditional<is_same<Kernel, fpclassify_kernel>, fpclassify_number_kernel, Kernel>>>>;

}  // namespace h16::detail
