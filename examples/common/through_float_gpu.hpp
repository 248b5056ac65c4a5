// The detour through float for GPU arrays, as it is usually written: one element a thread.
#pragma once

#include <cuda_fp16.h>

#include <cstddef>

#include <half16/device.hpp>

#include "common/through_float.hpp"

namespace through_float {

template <float (*Function)(float)>
__global__ void kernel(const __half* in, __half* out, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = __float2half(Function(__half2float(in[i])));
  }
}

template <float (*Function)(float)>
cudaError_t launch(const h16::half16* in, h16::half16* out, std::size_t n) {
  constexpr unsigned threads = 256;
  const auto blocks = static_cast<unsigned>(n / threads + 1);
  kernel<Function><<<blocks, threads>>>(reinterpret_cast<const __half*>(in), reinterpret_cast<__half*>(out), n);
  return cudaGetLastError();
}

// One function in both forms, on the default stream.
struct GpuPair {
  using Launch = cudaError_t (*)(const h16::half16* in, h16::half16* out, std::size_t n);
  Launch half16;
  Launch through_float;
};

template <float (*Function)(float), class Op>
constexpr GpuPair gpu_pair(Op /*op*/) {
  return {[](const h16::half16* in, h16::half16* out, std::size_t n) {
            return h16::device::apply(Op{}, in, out, n, nullptr);
          },
          launch<Function>};
}

}  // namespace through_float

#define THROUGH_FLOAT_GPU_PAIR(name) through_float::gpu_pair<through_float::Math::name>(h16::op::name)
