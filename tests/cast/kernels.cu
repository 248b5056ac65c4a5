// Every scalar cast.
#include "cast/each_type.hpp"
#include "device/integer_types.hpp"
#include "half16/device.hpp"

using h16::half16;
using h16::detail::stored;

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
CAST_KERNEL(bfloat16, h16::bfloat16)
CAST_KERNEL(float8_e4m3fn, h16::float8_e4m3)
CAST_KERNEL(float8_e5m2, h16::float8_e5m2)

// The lanes swap on the way, so that a cast which did the same would show.
extern "C" __global__ void swap_in_cuda_types(size_t n, h16::half16x2* out, const h16::half16x2* in) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const auto pair = h16::cast<__half2>(in[i]);
  out[i] = h16::cast<h16::half16x2>(__halves2half2(h16::cast<__half>(in[i].hi()), __low2half(pair)));
}

// Neighbouring threads swap. Widened to float on the way, a signalling NaN would not keep its bits.
extern "C" __global__ void swap_float8(h16::float8_e5m2* out, const h16::float8_e5m2* in) {
  __stcs(out + threadIdx.x, __shfl_xor_sync(~0U, __ldg(in + threadIdx.x), 1));
}
