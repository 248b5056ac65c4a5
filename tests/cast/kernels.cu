// Every scalar cast, and the body of the library's array kernel for one pair of each shape.
#include "cast/each_type.hpp"
#include "device/integer_types.hpp"
#include "half16/device.hpp"

using h16::half16;
using h16::detail::element_cast;
using h16::detail::map_elements;
using h16::detail::stored;
using h16::detail::usual_mode;

template <class From, class To>
__device__ void cast_each(int mode, size_t n, void* out, const void* in) {
#pragma unroll 1
  for (size_t i = threadIdx.x; i < n; i += blockDim.x) {
    static_cast<To*>(out)[i] = cast_in_mode<To>(static_cast<From>(static_cast<const stored<From>*>(in)[i]), mode);
  }
}

template <class From, class... To>
__device__ void cast_each(TypeList<To...> /*types*/, size_t to, int mode, size_t n, void* out, const void* in) {
  size_t place = 0;
  ((place++ == to ? cast_each<From, To>(mode, n, out, in) : void()), ...);
}

#define CAST_KERNEL(name, From)                                                                           \
  extern "C" __global__ void cast_from_##name(size_t to, int mode, size_t n, void* out, const void* in) { \
    cast_each<From>(CastTypes{}, to, mode, n, out, in);                                                   \
  }
INTEGER_TYPES(CAST_KERNEL)
CAST_KERNEL(float16, half16)
CAST_KERNEL(float32, float)
CAST_KERNEL(float64, double)

#define CONVERT_KERNEL(name, From, To, Mode)                                                                 \
  extern "C" __global__ void convert_##name(h16::rounding mode, size_t n, To* out, const stored<From>* in) { \
    map_elements(element_cast<To, From, Mode>(mode), n, out, in);                                            \
  }
CONVERT_KERNEL(float32_float16, float, half16, h16::rounding)
CONVERT_KERNEL(float16_float32, half16, float, usual_mode)
CONVERT_KERNEL(bool_float64, bool, double, usual_mode)
CONVERT_KERNEL(int64_int8, std::int64_t, std::int8_t, usual_mode)
CONVERT_KERNEL(float16_bool, half16, bool, usual_mode)

extern "C" __global__ void stochastic(std::uint64_t seed, std::uint64_t first, size_t n, half16* out, const float* in) {
  map_elements(h16::detail::stochastic_cast{h16::detail::random_words(seed), first}, n, out, in);
}

// The lanes swap on the way, so that a cast which did the same would show.
extern "C" __global__ void swap_in_cuda_types(size_t n, h16::half16x2* out, const h16::half16x2* in) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const auto pair = h16::cast<__half2>(in[i]);
  out[i] = h16::cast<h16::half16x2>(__halves2half2(h16::cast<__half>(in[i].hi()), __low2half(pair)));
}
