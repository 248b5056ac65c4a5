// The types that cast takes, by their place in h16::dtype, and its two forms by the number of a mode.
#pragma once

#include <cstdint>

#include "half16/half16.hpp"

template <class... T>
struct TypeList {};
using CastTypes = TypeList<bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t,
                           std::int64_t, std::uint64_t, h16::half16, float, double>;

// The compiler's own binary16 type, where it has one.
#if defined(__FLT16_MANT_DIG__) && defined(__x86_64__) && !HALF16_CUDA
__extension__ using Builtin = _Float16;
#elif defined(__aarch64__)
using Builtin = __fp16;
#else
using Builtin = h16::half16;
#endif

inline constexpr int unnamed_mode = 5;

template <class To, class From>
HALF16_INLINE constexpr To cast_in_mode(From x, int mode) {
  return mode == unnamed_mode ? h16::cast<To>(x) : h16::cast<To>(x, static_cast<h16::rounding>(mode));
}
