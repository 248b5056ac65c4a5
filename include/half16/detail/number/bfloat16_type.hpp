// bfloat16 and bfloat16x2, with their family, limits and literal.
#pragma once

#include "limits.hpp"
#include "literal.hpp"
#include "refused_complex.hpp"
#include "refused_random.hpp"

#if HALF16_CUDA
#include <cuda_bf16.h>
#else
struct __nv_bfloat16;   // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat162;  // NOLINT(bugprone-reserved-identifier)
#endif

namespace h16 {

class bfloat16;
class bfloat16x2;

namespace detail {

template <>
inline constexpr bool is_single<bfloat16> = true;
template <>
inline constexpr bool is_ours<bfloat16x2> = true;

template <class T>
inline constexpr bool is_built_in_bfloat16 = is_built_in_as<T, bfloat16_format>;
// In older compilers __bf16 is only storage, and so has no 1 to be known by.
#if !HALF16_CUDA && (defined(__clang__) ? defined(__ARM_FEATURE_BF16) || (__clang_major__ >= 15 && defined(__SSE2__)) \
                                        : __GNUC__ >= 10 && defined(__aarch64__))
template <>
inline constexpr bool is_built_in_bfloat16<__bf16> = true;
#endif

template <class T>
struct family_of<T,
                 only_if<is_one_of<T, bfloat16, bfloat16x2, __nv_bfloat16, __nv_bfloat162> || is_built_in_bfloat16<T>>>
    : family<bfloat16_format, bfloat16, bfloat16x2, __nv_bfloat16, __nv_bfloat162> {};

}  // namespace detail

// The top half of a float: its range, with 8 significant bits. It converts as C++23's std::bfloat16_t does.
class bfloat16 : public detail::bases::number<bfloat16> {
 public:
  HALF16_NUMBER_MEMBERS(bfloat16)
  HALF16_COPYING_MEMBERS(bfloat16)
};

// Two bfloat16 in one 32-bit word, lo first in memory.
class bfloat16x2 : public detail::bases::number_pair<bfloat16x2> {
 public:
  HALF16_PAIR_MEMBERS(bfloat16x2, bfloat16)
  HALF16_COPYING_MEMBERS(bfloat16x2)
};

inline namespace literals {

template <char... Text>
HALF16_FUNCTION constexpr bfloat16 operator""_bf() {
  constexpr auto bits = detail::read_literal<detail::bfloat16_format, Text...>();
  return bfloat16::from_bits(bits);
}

HALF16_FUNCTION constexpr bfloat16 operator""_bf(unsigned long long n) { return n; }

}  // namespace literals
}  // namespace h16

#if !defined(__CUDACC_RTC__)
template <>
class std::numeric_limits<h16::bfloat16> : public h16::detail::limits<h16::bfloat16, std::numeric_limits<float>> {
 public:
  static constexpr bool is_iec559 = false;
};
#endif

#if HALF16_CUDA && __has_include(<cuda/std/limits>)
template <>
class cuda::std::numeric_limits<h16::bfloat16>
    : public h16::detail::limits<h16::bfloat16, cuda::std::numeric_limits<float>> {
 public:
  static constexpr bool is_iec559 = false;
};
#endif

HALF16_REFUSE_COMPLEX(h16::bfloat16)
HALF16_REFUSE_RANDOM(h16::bfloat16)
