// The lanes that a GPU thread does rows in. Unlike the usual ones they keep subnormal floats under --use_fast_math,
// which leaves inline PTX alone, and fuse in double.
#pragma once

#include "../simd/single_lane.hpp"

namespace h16::detail {

#if HALF16_DEVICE

struct gradual_float : cuda_lane<float> {
#define HALF16_GRADUAL(name) \
  __device__ static void name(word& r, word a, word b) { asm(#name ".rn.f32 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); }
  HALF16_GRADUAL(add)
  HALF16_GRADUAL(sub)
  HALF16_GRADUAL(mul)
#undef HALF16_GRADUAL
  __device__ static void fma(word& a, word b, word c) { asm("fma.rn.f32 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(c)); }
  __device__ static void fnma(word& a, word b, word c) {
    asm("{.reg .f32 minus; neg.f32 minus, %1; fma.rn.f32 %0, %0, minus, %2;}" : "+r"(a) : "r"(b), "r"(c));
  }
};

struct fused_double : cuda_lane<double> {
  __device__ static void fma(word& a, word b, word c) {
    a = bit_cast<word>(::__fma_rn(bit_cast<double>(a), bit_cast<double>(b), bit_cast<double>(c)));
  }
  __device__ static void fnma(word& a, word b, word c) { fma(a, bit_cast<word>(-bit_cast<double>(b)), c); }
};

using row_float = floats<gradual_float, 0>;
using row_double = floats<fused_double, 0>;

// As in softmax_stages.hpp. Comparing the top words alone takes half the instructions.
__device__ inline row_double size_up_to(const row_double& x, double limit) {
  const auto value = bit_cast<double>(x.part[0]);
  return ::__hiloint2double(::min(::__double2hiint(value) & highest<int>, ::__double2hiint(limit)),
                            ::__double2loint(value));
}

#else

// The host's pass only parses kernels.
using row_float = constant_lane;
using row_double = constant_lane;

#endif

// Of the low (0) or high (1) half of a word.
template <class Format>
__device__ row_float half_as_float(uint32 word, int half) {
  uint32 bits = half == 0 ? word << 16 : word & 0xFFFF0000;
  if constexpr (!has_range_of_float<Format>) {
    asm("cvt.f32.f16 %0, %1;" : "=r"(bits) : "h"(uint16(word >> 16 * half)));
  }
  return row_float::from_bits(bits);
}

__device__ inline row_double as_double(const row_float& x) {
  uint64 bits = 0;
  asm("cvt.f64.f32 %0, %1;" : "=l"(bits) : "r"(uint32(x.part[0])));
  return row_double::from_bits(bits);
}

template <class T>
__device__ row_double as_double(T x) {
  return as_double(half_as_float<format_of<T>>(x.bits(), 0));
}

// These take and give the bits of floats.
__device__ inline uint32 lesser_number(uint32 a, uint32 b) {
  asm("min.f32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}
__device__ inline uint32 greater_or_nan(uint32 a, uint32 b) {
#if HALF16_DEVICE && __CUDA_ARCH__ >= 800
  asm("max.NaN.f32 %0, %0, %1;" : "+r"(a) : "r"(b));
#else
  asm("{.reg .pred is_nan; setp.nan.f32 is_nan, %0, %1; max.f32 %0, %0, %1; @is_nan mov.b32 %0, 0x7FC00000;}"
      : "+r"(a)
      : "r"(b));
#endif
  return a;
}

__device__ inline double value_in(const row_double& x) { return bit_cast<double>(x.part[0]); }

}  // namespace h16::detail
