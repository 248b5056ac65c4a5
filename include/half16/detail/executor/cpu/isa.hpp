// Chooses the instruction set for array calls, and runs a loop on it.
#pragma once

#include <atomic>

#include "../../base/config.hpp"
#include "../../base/cpu_features.hpp"
#include "../../simd/single_lane.hpp"

#if HALF16_X86
#include "../../simd/avx2.hpp"
#include "../../simd/avx512.hpp"
#endif

namespace h16 {

enum class isa { scalar, avx2, avx512, neon };

namespace detail {

HALF16_HOST_FUNCTION bool cpu_has(isa set) {
#if HALF16_X86
  if (set == isa::avx2) return detect_x86_level() >= x86_level::avx2;
  if (set == isa::avx512) return detect_x86_level() >= x86_level::avx512;
#endif
  return set == isa::scalar || (HALF16_ARM != 0 && set == isa::neon);
}

// An isa, or -1 before the first call. Constant initialization makes it safe to use from other static initializers.
HALF16_PROCESS_WIDE std::atomic<int> chosen_isa{-1};  // NOLINT(misc-definitions-in-headers)

}  // namespace detail

// The instruction set that array calls use: the best that the CPU has, until use_isa picks another.
HALF16_HOST_FUNCTION isa active_isa() {
  int chosen = detail::chosen_isa.load(std::memory_order_relaxed);
  if (HALF16_UNLIKELY(chosen < 0)) {
    int best = static_cast<int>(isa::neon);
    while (!detail::cpu_has(static_cast<isa>(best))) --best;
    if (detail::chosen_isa.compare_exchange_strong(chosen, best, std::memory_order_relaxed)) chosen = best;
  }
  return static_cast<isa>(chosen);
}

// Applies to the whole process. Returns false, and changes nothing, where the CPU lacks the set.
HALF16_HOST_FUNCTION bool use_isa(isa set) {
  if (!detail::cpu_has(set)) return false;
  detail::chosen_isa.store(static_cast<int>(set), std::memory_order_relaxed);
  return true;
}

namespace detail {

#if HALF16_X86
using basic_simd = avx2;
#elif HALF16_ARM
using basic_simd = neon;
#endif

// Calls Loop::run<F>(args...), which is HALF16_INLINE, with the lanes F of that set.
template <class Loop, class... Args>
HALF16_HOST_FUNCTION auto run_on([[maybe_unused]] isa set, Args... args) {
#if HALF16_X86
  if (set == isa::avx512) return avx512::enter<Loop>(args...);
  if (set == isa::avx2) return avx2::enter<Loop>(args...);
#elif HALF16_ARM
  if (set == isa::neon) return neon::enter<Loop>(args...);
#endif
  return Loop::template run<usual_lane>(args...);
}

}  // namespace detail
}  // namespace h16
