// A kernel as a tensor compiler writes it. CUDA has no herf, so it compiles only thanks to cuda_compat.hpp.
#pragma once

inline constexpr const char* erf_source = R"(
#include <half16/cuda_compat.hpp>

extern "C" __global__ void erf_kernel(size_t n, __half* out, const __half* in) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = herf(in[i]);
}
)";
