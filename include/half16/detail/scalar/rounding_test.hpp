// Rounds what a kernel's body returns for one value, and tests whether its bound leaves the rounding open.
#pragma once

#include "../math/rare_inputs.hpp"

namespace h16::detail {

// On the device, a bfloat16 that is no tie rounds as in arrays. A NaN there has its low bits set, and must not carry.
template <bool HasTies, class F, class H>
HALF16_INLINE constexpr void store_rounded(const F& y, H* result) {
  if constexpr (!HasTies && has_range_of_float<format_of<H>> && is_same<typename F::word, uint32>) {
    const uint32 bits = uint32(clamped(int(y.part[0]), lowest<int>, 0x7FFF0000));
    *result = H::from_bits(uint16((clamped(bits, 0U, 0xFFFF0000) + 0x8000) >> 16));
  } else {
    y.store(result);
  }
}

// Returns 1 if the rounding is open.
template <class Kernel, class F, class H>
HALF16_INLINE constexpr int store_and_test(const F& y, H* result) {
  store_rounded<rare_inputs<Kernel>::has_ties>(y, result);
  return 0;
}
template <class Kernel, class F, class H>
HALF16_INLINE constexpr int store_and_test(const estimate<F>& y, H* result) {
  H outer{};
  store_rounded<false>(y.inner(), result);
  store_rounded<false>(y.outer(), &outer);
  return result->bits() != outer.bits();
}

}  // namespace h16::detail
