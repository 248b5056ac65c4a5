// How a GPU keeps subnormal floats, which bfloat16's subnormals are: by inline PTX, which --use_fast_math leaves alone.
// Here are the lanes that rows are worked out in, and the exact widening that rows and products share.
#pragma once

#include "one_lane.hpp"

namespace h16::detail {

// Whether double runs at half the rate of float, and not at 1/32 or less. The argument is as in __CUDA_ARCH__.
HALF16_FUNCTION constexpr bool has_fast_double(int architecture) {
  return architecture % 100 == 0 && architecture >= 600 && architecture <= 1000;
}

#if HALF16_DEVICE

using gpu_float = floats<unflushed_float, 0>;

// As in round_to_odd.hpp, which takes a single lane's fma to round twice.
__device__ inline quick_lane product_error(const quick_lane& a, const quick_lane& b, const quick_lane& product) {
  return fma(a, b, -product);
}

// As in double_exponential.hpp. Comparing the top words alone takes half the instructions.
__device__ inline quick_lane size_up_to(const quick_lane& x, double limit) {
  const double value = value_of(x);
  return ::__hiloint2double(::min(::__double2hiint(value) & highest<int>, ::__double2hiint(limit)),
                            ::__double2loint(value));
}

#else

// The host's pass only parses kernels.
using gpu_float = constant_lane;

#endif

// Of the low (0) or high (1) half of a word.
template <class Format>
__device__ gpu_float half_as_float(uint32 word, int half) {
  uint32 bits = half == 0 ? word << 16 : word & 0xFFFF0000;
  if constexpr (!has_range_of_float<Format>) {
    asm("cvt.f32.f16 %0, %1;" : "=r"(bits) : "h"(uint16(word >> 16 * half)));
  }
  return gpu_float::from_bits(bits);
}

template <class Format>
__device__ HALF16_ALWAYS inline double half_as_double(uint32 word, int half) {
  double x = 0;
  if constexpr (has_range_of_float<Format>) {
    asm("cvt.f64.f32 %0, %1;" : "=d"(x) : "r"(uint32(half_as_float<Format>(word, half).part[0])));
  } else {
    asm("cvt.f64.f16 %0, %1;" : "=d"(x) : "h"(uint16(word >> 16 * half)));
  }
  return x;
}

template <class T>
__device__ quick_lane as_double(T x) {
  return half_as_double<format_of<T>>(x.bits(), 0);
}
__device__ inline quick_lane as_double(float x) {
  double wide = 0;
  asm("cvt.f64.f32 %0, %1;" : "=d"(wide) : "f"(x));
  return wide;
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

}  // namespace h16::detail
