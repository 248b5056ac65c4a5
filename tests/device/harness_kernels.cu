// Kernels for the tests of the harness itself.
#include <cuda_fp16.h>

#include <cstddef>

extern "C" __global__ void store_at(int* out, int index) { out[index] = 1; }

extern "C" __global__ void fast_exp2(std::size_t n, float* out, const float* in) {
  const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) asm("ex2.approx.f32 %0, %1;" : "=f"(out[i]) : "f"(in[i]));
}

struct Scale {
  __half factor;
  __half* total;
};

// Each warp adds factor * (0 + 1 + ... + 31) to the total.
extern "C" __global__ void sum_lanes(Scale scale) {
  __half sum = __hmul(__uint2half_rn(threadIdx.x % 32), scale.factor);
  for (int distance = 16; distance > 0; distance /= 2) sum = __hadd(sum, __shfl_down_sync(~0U, sum, distance));
  if (threadIdx.x % 32 == 0) atomicAdd(scale.total, sum);
}
