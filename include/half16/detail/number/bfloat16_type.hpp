// bfloat16 and bfloat16x2, with their limits and literal.
#pragma once

#include "limits.hpp"
#include "literal.hpp"
#include "refused_complex.hpp"
#include "refused_random.hpp"

#if HALF16_CUDA
#include <cuda_bf16.h>
#endif

namespace h16 {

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
