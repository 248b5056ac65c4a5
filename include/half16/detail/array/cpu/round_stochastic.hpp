// h16::round_stochastic over arrays.
#pragma once

#include "../../number/stochastic.hpp"
#include "convert.hpp"

namespace h16 {
namespace detail {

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

template <class Policy, class T>
HALF16_HOST_FUNCTION status round_array_at_random(Policy policy, const float* in, T* out, size_t n, uint64 seed,
                                                  uint64 first_index) {
  static_assert(is_half<T> || is_float8<T>,
                "half16: round_stochastic writes an array of 8 or 16 bit floats that is not const");
  if (const status found = check_conversion(in, out, n, usual_mode{}); found != status::ok) return found;
  // In place, the ranges below overlap their inputs without starting where those do.
  if (!is_same<Policy, serial_policy> && static_cast<const void*>(in) == out) {
    return round_array_at_random(serial, in, out, n, seed, first_index);
  }
  for (size_t done = 0; done < n;) {
    const uint64 index = first_index + done;
    const auto count = size_t(clamped<uint64>(uint64{~uint32(index)} + 1, 1, n - done));
    const stochastic_step<ours<T>> step{random_words(seed), uint32(index >> 32)};
    walk(policy, isa_for_conversions(), step, count, out + done, in + done, counting{uint32(index)});
    done += count;
  }
  return status::ok;
}

}  // namespace detail

// out[i] = round_stochastic(in[i], stochastic_bits(seed, first_index + i)), on any target. first_index lets a large
// array be done in pieces. out may start where in does.
template <class Out>
HALF16_HOST_FUNCTION status round_stochastic(const float* in, Out out, std::size_t n, std::uint64_t seed,
                                             std::uint64_t first_index = 0) {
  return detail::round_array_at_random(detail::serial, in, detail::as_output(out), n, seed, first_index);
}

template <class Out>
HALF16_HOST_FUNCTION status round_stochastic(parallel_policy policy, const float* in, Out out, std::size_t n,
                                             std::uint64_t seed, std::uint64_t first_index = 0) {
  return detail::round_array_at_random(policy, in, detail::as_output(out), n, seed, first_index);
}

template <class In, class Out, class Policy, detail::if_policy<Policy> = 0, detail::if_ranges<0, const In, Out> = 0>
[[nodiscard]] HALF16_HOST_FUNCTION status round_stochastic(Policy policy, const In& in, Out&& out, std::uint64_t seed) {
  const auto work = [=](std::size_t n, auto* to, const float* from) {
    return detail::round_array_at_random(policy, from, to, n, seed, 0);
  };
  return detail::on_ranges(work, out, in);
}

template <class In, class Out, class... Empty, detail::if_ranges<sizeof...(Empty), const In, Out> = 0>
[[nodiscard]] HALF16_HOST_FUNCTION status round_stochastic(const In& in, Out&& out, std::uint64_t seed, Empty...) {
  return h16::round_stochastic(detail::serial, in, out, seed);
}

}  // namespace h16
