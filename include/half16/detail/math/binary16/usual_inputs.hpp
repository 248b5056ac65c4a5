// The rare inputs of binary16's kernels. None needs double. A kernel of one argument may have a range of usual inputs,
// and a few corrections from the generator, and the fix-up serves both.
#pragma once

#include "../rare_inputs.hpp"

namespace h16::detail {

enum class range_of { nothing, bits, magnitudes };

// The bit patterns from First to Last, less Hole if that is not 0.
template <uint16 First, uint16 Last, uint16 Hole = 0, range_of Checked = range_of::bits>
struct input_range {
  static constexpr uint16 first = First, last = Last, hole = Hole;
  static constexpr range_of checked = Checked;
};

template <uint16 Limit>
using magnitude_below = input_range<0, Limit - 1, 0, range_of::magnitudes>;
using positive_and_finite = input_range<1, binary16::infinity - 1>;

// Specialized for a kernel that is right only on some input_range. fix_up puts right its other results.
template <class Kernel>
struct usual_inputs : input_range<0, 0, 0, range_of::nothing> {
  template <class F>
  HALF16_INLINE static constexpr F fix_up(const F& /*x*/, const F& y) {
    return y;
  }
};

// The generator specializes this for a kernel whose best fit leaves a few inputs wrong: each input, then its result.
template <class Kernel>
struct corrections {
  static constexpr float values[1] = {};
};

template <class Kernel>
inline constexpr int correction_count = sizeof(corrections<Kernel>::values) / sizeof(float) / 2;

// Those of an odd or an even function come as x, ..., -x, ..., and one comparison of magnitudes finds both.
template <class Kernel, int Count = correction_count<Kernel>>
HALF16_INLINE constexpr bool are_mirrored() {
  const auto& values = corrections<Kernel>::values;
  bool mirrored = Count % 2 == 0;
  for (int i = 0; mirrored && i < Count; i += 2) {
    mirrored = (bit_cast<uint32>(values[i]) ^ bit_cast<uint32>(values[Count + i])) == binary32::sign;
  }
  return mirrored;
}

// Marks the rare inputs among raw halves, one or a register at a time. As only the answer for a whole batch is wanted,
// it can use the target's comparisons, which take fewer instructions than raw_batch's questions.
template <class Kernel, class Target>
struct rare_flags {
  using halves = typename Target::packed_halves;

  HALF16_INLINE constexpr void include(const halves& x) {
    using usual = usual_inputs<Kernel>;
    const auto size = halves(x & every(binary16::magnitude).lanes);
    if constexpr (are_mirrored<Kernel>()) {
      include_corrected<correction_count<Kernel> / 2>(size);
    } else {
      include_corrected<correction_count<Kernel>>(x);
    }
    if constexpr (usual::hole != 0) Target::flag_equal(raised, x, every(usual::hole).lanes);
    if constexpr (usual::checked == range_of::magnitudes) {
      Target::flag_greater(raised, size, every(usual::last).lanes);
    } else if constexpr (usual::checked == range_of::bits) {
      // Shifted to start at the least signed number, the range has only one end to compare with.
      constexpr uint16 shift = binary16::sign - usual::first;
      Target::flag_greater(raised, halves(x + every(shift).lanes), every(uint16(usual::last + shift)).lanes);
    }
  }

  HALF16_INLINE constexpr bool any() const { return Target::any(raised); }

  typename Target::packed_flags raised{};

 private:
  struct every {
    HALF16_INLINE constexpr explicit every(uint16 value) { Target::splat(lanes, value); }
    halves lanes{};
  };

  template <int Count>
  HALF16_INLINE constexpr void include_corrected([[maybe_unused]] const halves& x) {
    if constexpr (Count != 0) {
      constexpr uint16 input = round_to<binary16>(float{corrections<Kernel>::values[2 * Count - 2]});
      Target::flag_equal(raised, x, every(input).lanes);
      include_corrected<Count - 1>(x);
    }
  }
};

// The right results for any x, from the kernel's results y.
template <class Kernel, int Count = correction_count<Kernel>, class F>
HALF16_INLINE constexpr F fixed_up(const F& x, const F& y) {
  if constexpr (Count == 0) {
    return usual_inputs<Kernel>::fix_up(x, y);
  } else {
    constexpr float input = corrections<Kernel>::values[2 * Count - 2];
    constexpr float result = corrections<Kernel>::values[2 * Count - 1];
    return F::select(x == input, result, fixed_up<Kernel, Count - 1>(x, y));
  }
}

template <class Kernel>
struct rare_inputs : no_rare_inputs {
  static constexpr bool has_fix_up =
      usual_inputs<Kernel>::checked != range_of::nothing || correction_count<Kernel> != 0;

  template <class Raw>
  HALF16_INLINE static constexpr auto needs_fix_up(const Raw& x) {
    rare_flags<Kernel, typename Raw::target> flags;
    x.include_in(flags);
    return flags;
  }
  template <class F>
  HALF16_INLINE static constexpr F fix_up(const F& x, const F& y) {
    return fixed_up<Kernel>(x, y);
  }
};

}  // namespace h16::detail
