// What the array loops tell the cache.
#pragma once

#include "config.hpp"

namespace h16::detail {

inline constexpr size_t cache_line = 64;

// Those go around the cache, and so spare memory the read of each line that an ordinary store begins with.
inline constexpr bool has_streaming_stores = HALF16_X86 != 0;

// Orders the streamed lines before later stores, such as the one that tells another thread that they are ready.
HALF16_HOST_INLINE void finish_streaming() {
#if HALF16_X86
  __asm__ volatile("sfence" : : : "memory");
#endif
}

// Asks for the bytes that start `lead` bytes after `from`. They may lie beyond its array, since a prefetch cannot
// fault.
template <size_t Bytes>
HALF16_HOST_INLINE void prefetch([[maybe_unused]] const void* from, [[maybe_unused]] size_t lead) {
#if HALF16_X86
  // NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic may not leave the array.
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<size_t>(from) + lead));
  if constexpr (Bytes > cache_line) prefetch<Bytes - cache_line>(from, lead + cache_line);
#endif
}

}  // namespace h16::detail
