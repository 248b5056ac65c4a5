// CUDA's warp shuffles and matches, on our types. Without these, a half16 would be widened to float.
#pragma once

#include "../executor/gpu/thread_groups.hpp"
#include "../number/storage.hpp"

namespace h16::detail {

template <class T>
inline constexpr bool can_shuffle = is_ours<T> || is_our_float8<T> || is_accumulator<T>;

// A float8 is less than a word, so it travels in one.
template <class T, class ShuffleWord>
__device__ T shuffled(T x, ShuffleWord shuffle) {
  if constexpr (is_float8<T>) {
    return T::from_bits(uint8(shuffle(x.bits())));
  } else {
    return shuffle_words(x, shuffle);
  }
}

}  // namespace h16::detail

// Each joins CUDA's overloads in the global namespace, and is named in ours so that argument-dependent lookup finds it.
#define HALF16_SHUFFLE(name, Lane)                                                                   \
  template <class T, h16::detail::only_if<h16::detail::can_shuffle<T>> = 0>                          \
  __device__ T name(unsigned mask, T x, Lane lane, int width = 32) {                                 \
    return h16::detail::shuffled(x, [=](unsigned word) { return ::name(mask, word, lane, width); }); \
  }                                                                                                  \
  namespace h16 {                                                                                    \
  using ::name;                                                                                      \
  }

// NOLINTBEGIN(bugprone-reserved-identifier)
HALF16_SHUFFLE(__shfl_sync, int)
HALF16_SHUFFLE(__shfl_up_sync, unsigned)
HALF16_SHUFFLE(__shfl_down_sync, unsigned)
HALF16_SHUFFLE(__shfl_xor_sync, int)
#undef HALF16_SHUFFLE

#if !HALF16_DEVICE || __CUDA_ARCH__ >= 700
template <class T, h16::detail::only_if<h16::detail::is_ours<T> || h16::detail::is_our_float8<T>> = 0>
__device__ unsigned __match_any_sync(unsigned mask, T x) {
  return ::__match_any_sync(mask, unsigned{x.bits()});
}

template <class T, h16::detail::only_if<h16::detail::is_ours<T> || h16::detail::is_our_float8<T>> = 0>
__device__ unsigned __match_all_sync(unsigned mask, T x, int* all_match) {
  return ::__match_all_sync(mask, unsigned{x.bits()}, all_match);
}

namespace h16 {
using ::__match_all_sync;
using ::__match_any_sync;
}  // namespace h16
#endif
// NOLINTEND(bugprone-reserved-identifier)
