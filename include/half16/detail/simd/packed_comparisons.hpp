// Comparisons of raw halves, which fit twice as many to a register as floats do.
#pragma once

#include "../base/config.hpp"

namespace h16::detail {

// Halves is uint16 and Flags is short, or both are vectors of those.
template <class Halves, class Flags>
struct packed_comparisons {
  using packed_halves = Halves;
  using packed_flags = Flags;

  HALF16_INLINE static constexpr void flag_equal(Flags& flags, const Halves& a, const Halves& b) {
    flags |= Flags(a == b);
  }
  HALF16_INLINE static constexpr void flag_unequal(Flags& flags, const Halves& a, const Halves& b) {
    flags |= Flags(a != b);
  }
  // As signed numbers.
  HALF16_INLINE static constexpr void flag_greater(Flags& flags, const Halves& a, const Halves& b) {
    flags |= Flags(Flags(a) > Flags(b));
  }
};

struct one_half : packed_comparisons<uint16, short> {
  HALF16_INLINE static constexpr void splat(uint16& r, uint16 value) { r = value; }
  HALF16_INLINE static constexpr bool any(short flags) { return flags != 0; }
};

}  // namespace h16::detail
