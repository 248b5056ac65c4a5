// Inputs that a kernel of one argument leaves to a second step, so that its usual path need not provide for them.
#pragma once

#include "kernel.hpp"

namespace h16::detail {

// Specialized for a kernel that is right only where first <= (bits & mask) <= last. mend puts right its other results.
template <class Kernel>
struct usual_inputs {
  static constexpr uint16 mask = 0, first = 0, last = 0;

  template <class F>
  HALF16_INLINE static constexpr F mend(const F& /*x*/, const F& y) {
    return y;
  }
};

struct positive_and_finite {
  static constexpr uint16 mask = 0xffff, first = 1, last = binary16::infinity - 1;
};

// The generator specializes this for a kernel whose best fit leaves a few inputs wrong: each input, then its result.
template <class Kernel>
struct corrections {
  static constexpr float values[1] = {};
};

template <class Kernel>
inline constexpr int correction_count = sizeof(corrections<Kernel>::values) / sizeof(float) / 2;

template <class Kernel>
inline constexpr bool has_rare_inputs = usual_inputs<Kernel>::mask != 0 || correction_count<Kernel> != 0;

// Sets `rare` where x is not among the usual inputs. Bits is uint16 and Flags is short, or both are vectors of those.
template <class Kernel, int Count = correction_count<Kernel>, class Flags, class Bits>
HALF16_INLINE constexpr void flag_rare(Flags& rare, const Bits& x) {
  using usual = usual_inputs<Kernel>;
  if constexpr (Count != 0) {
    constexpr uint16 input = to_half(float{corrections<Kernel>::values[2 * Count - 2]});
    rare |= Flags(x == input);
    flag_rare<Kernel, Count - 1>(rare, x);
  } else if constexpr (usual::mask != 0) {
    // Compared as signed, which takes one instruction.
    constexpr uint16 shift = usual::mask > binary16::magnitude ? binary16::sign - usual::first : 0;
    static_assert(shift != 0 || usual::first == 0);
    rare |= Flags(Flags((x & usual::mask) + shift) > short(usual::last + shift));
  }
}

// The right results for any x, from the kernel's results y.
template <class Kernel, int Count = correction_count<Kernel>, class F>
HALF16_INLINE constexpr F mended(const F& x, const F& y) {
  if constexpr (Count == 0) {
    return usual_inputs<Kernel>::mend(x, y);
  } else {
    constexpr float input = corrections<Kernel>::values[2 * Count - 2];
    constexpr float result = corrections<Kernel>::values[2 * Count - 1];
    return F::select(x == input, result, mended<Kernel, Count - 1>(x, y));
  }
}

}  // namespace h16::detail
