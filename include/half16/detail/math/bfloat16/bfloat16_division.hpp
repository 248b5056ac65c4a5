// bfloat16's whole quotients and their remainders. A quotient can have 261 bits, so beyond the range of binary16's
// kernels the division is done in integers.
#pragma once

#include "bfloat16_kernel.hpp"

namespace h16::detail {
namespace bf {

template <class H>
struct long_division {
  using format = format_of<H>;

  // Of a finite x and a finite y that is not 0. The quotient is truncated, or rounded to even.
  HALF16_INLINE constexpr long_division(H x, H y, bool to_nearest) {
    const decoded<format> top(x.bits()), bottom(y.bits());
    // A divisor that is this much larger leaves all of x, as any larger one does.
    const int lead = clamped(bottom.exponent - top.exponent, 0, format::fraction_bits + 2);
    const uint32 divisor = bottom.significand << lead;
    uint32 rest = top.significand % divisor;
    quotient = top.significand / divisor;
    for (int left = top.exponent - bottom.exponent; left > 0; left -= 24) {
      const int step = clamped(left, 0, 24);
      quotient = (quotient << step) + (rest << step) / divisor;
      rest = (rest << step) % divisor;
    }
    const bool up = to_nearest && 2 * rest + (quotient & 1) > divisor;
    const int ulp_exponent = (lead > 0 ? top.exponent : bottom.exponent) - format::fraction_bits;
    quotient += uint32{up};
    remainder = H::from_bits(round_scaled<format>(top.negative != up, up ? divisor - rest : rest, ulp_exponent));
  }

  uint32 quotient = 0;  // the low bits of its magnitude
  H remainder{};
};

template <bool ToNearest>
struct remainder_inputs : sizes<-24, 16> {
  static constexpr bool has_own_fallback = true;

  template <class F, class H>
  HALF16_INLINE static constexpr H fallback(H x, H y) {
    if (!is_finite(x) || is_nan(y) || size_bits(y) == 0) return H::from_bits(format_of<H>::nan);
    return is_finite(y) ? long_division<H>(x, y, ToNearest).remainder : x;
  }
};

}  // namespace bf

HALF16_BFLOAT16(fmod, (x, y), bf::remainder_inputs<false>) { return fmod_kernel::evaluate(x, y); }
HALF16_BFLOAT16(remainder, (x, y), bf::remainder_inputs<true>) { return remainder_kernel::evaluate(x, y); }

// From 2^17 on, a quotient is on a midpoint or over 1 away from it, so it rounds as its floor does.
HALF16_BFLOAT16(floor_divide, (x, y), bf::with_ties<bf::not_tiny>) {
  const F quotient = x / y;
  return F::select(magnitude(quotient) < 0x1p17f, floor_divide_kernel::evaluate(x, y), quotient);
}

template <>
struct for_bfloat16<remquo_quotient_kernel> {
  static constexpr method kind = method::bits;
  template <class H>
  HALF16_INLINE static constexpr int evaluate(H x, H y) {
    if (!is_finite(x) || !is_finite(y) || size_bits(y) == 0) return 0;
    const int quotient = int(bf::long_division<H>(x, y, true).quotient & 0x3fffffff);
    return sign_mask(x) == sign_mask(y) ? quotient : -quotient;
  }
};

}  // namespace h16::detail
