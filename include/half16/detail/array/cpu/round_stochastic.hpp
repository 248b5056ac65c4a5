// Stochastic rounding over arrays on the CPU.
#pragma once

#include "../../number/stochastic.hpp"
#include "convert.hpp"

namespace h16::detail {

// For indices that share their high half. It is called with the low one.
template <class T>
struct stochastic_step {
  static constexpr bool has_lanes = true;
  static constexpr bool outruns_memory = false;

  HALF16_HOST_INLINE T operator()(float x, uint32 index) const {
    words.draw(index, high);
    return rounded_stochastically<T>(x, index);
  }

  template <class F, class Target, int... Part>
  HALF16_HOST_INLINE F on_lanes(const F& x, const floats<Target, Part...>& index) const {
    F random = index;
    (words.draw(random.part[Part], high), ...);
    return rounded_at_random(x, random, format_of<T>{});
  }

  random_words words;
  uint32 high;
};

template <class Executor, class T>
HALF16_HOST_FUNCTION status run_stochastic(Executor on, const float* in, T* out, size_t n, uint64 seed,
                                           uint64 first_index) {
  // In place, the ranges below overlap their inputs without starting where those do.
  if (!is_same<Executor, serial_executor> && static_cast<const void*>(in) == out) {
    return run_stochastic(serial, in, out, n, seed, first_index);
  }
  for (size_t done = 0; done < n;) {
    const uint64 index = first_index + done;
    const auto count = size_t(clamped<uint64>(uint64{~uint32(index)} + 1, 1, n - done));
    const stochastic_step<ours<T>> step{random_words(seed), uint32(index >> 32)};
    walk(on, isa_for_conversions(), step, count, out + done, in + done, counting{uint32(index)});
    done += count;
  }
  return status::ok;
}

}  // namespace h16::detail
