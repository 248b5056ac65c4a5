// Device code of every kind. nvcc compiles it for three architectures, and NVRTC its scalar part. Neither may warn.
#include <half16/cuda_compat.hpp>
#include <half16/quant.hpp>

#include "conversions.hpp"
#include "every_function.hpp"

using h16::half16;
using h16::half16x2;
using namespace h16::literals;

__global__ void functions(__half* values) { values[0] = call_every_function(values[1], values[2]); }

__global__ void conversions(half16* x) { x[0] = across_cudas_formats(through_cudas_types(x[1])); }

__global__ void float8(h16::float8_e4m3* q) { q[0] = isnormal(q[1]) ? abs(__ldg(q + 2)) : nextup(q[2]); }

__global__ void float8_hints(h16::float8_e5m2* q) {
  __stwb(q, copysign(__ldca(q + 4), __ldcg(q + 5)));
  __stcg(q + 1, __ldcs(q + 6));
  __stcs(q + 2, __ldlu(q + 7));
  __stwt(q + 3, __ldcv(q + 8));
}

__global__ void pairs(half16x2* ours, __half2* theirs) {
  ours[0] = select(ours[1] < ours[2], fma(ours[1], ours[2], ours[3]) / 1.5_h, max(exp(ours[1]), -ours[2]));
  theirs[0] = h2erf(theirs[1]);
}

__global__ void quantize(signed char* q, half16* x, float scale, h16::quant::multiplier m) {
  q[0] = h16::quant::quantize<signed char>(x[0], scale, 3);
  q[1] = h16::quant::requantize<signed char>(q[2], m, 3);
  x[1] = h16::quant::dequantize(q[3], scale, 3);
}

#if !defined(__CUDACC_RTC__)
#include <half16/device.hpp>

__global__ void between_threads(half16* x, half16x2* pair) {
  h16::atomic_add(x, h16::shfl_down_sync(~0U, x[1], 1));
  h16::atomic_max(x, x[2]);
  h16::atomic_add(pair, pair[1]);
  h16::atomic_min(pair, pair[2]);
}

bool arrays(half16* x, float* wide, signed char* q, size_t n) {
  namespace device = h16::device;
  return device::apply(h16::op::add, x, x, x, n) == cudaSuccess && device::convert(x, wide, n) == cudaSuccess &&
         device::dot(x, x, wide, n) == cudaSuccess && device::quantize(x, q, n, 0.5F, 0) == cudaSuccess;
}
#endif
