// The device code that Thrust and CUB are made of, in kernels that the simulator can run.
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>

#include "thrust/mixed_expression.hpp"

using h16::half16;

namespace {

constexpr int threads = 64;
using limits = cuda::std::numeric_limits<half16>;

template <class T, class Op>
__device__ T reduce(size_t n, const half16* in, T seed, Op op) {
  using Block = cub::BlockReduce<T, threads>;
  __shared__ typename Block::TempStorage storage;
  return Block(storage).Reduce(threadIdx.x < n ? T(in[threadIdx.x]) : seed, op);
}

template <class T>
__device__ void mixed(size_t n, T* out, const T* x, const T* y) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = mixed_expression()(x[i], y[i]);
}

}  // namespace

extern "C" __global__ void block_minimum(size_t n, half16* out, const half16* in) {
  const half16 result = reduce(n, in, limits::max(), h16::op::min);
  if (threadIdx.x == 0) *out = result;
}

extern "C" __global__ void block_maximum(size_t n, half16* out, const half16* in) {
  const half16 result = reduce(n, in, limits::lowest(), thrust::maximum<half16>{});
  if (threadIdx.x == 0) *out = result;
}

extern "C" __global__ void block_exact_sum(size_t n, half16* out, const half16* in) {
  const h16::accumulator sum = reduce(n, in, h16::accumulator{}, cuda::std::plus<>{});
  if (threadIdx.x == 0) *out = sum.result();
}

extern "C" __global__ void block_sort(half16* keys) {
  using Block = cub::BlockRadixSort<half16, threads, 1>;
  __shared__ Block::TempStorage storage;
  half16 key[] = {keys[threadIdx.x]};
  Block(storage).Sort(key);
  keys[threadIdx.x] = key[0];
}

extern "C" __global__ void mixed_on_half16(size_t n, half16* out, const half16* x, const half16* y) {
  mixed(n, out, x, y);
}

extern "C" __global__ void mixed_on_cuda_half(size_t n, __half* out, const __half* x, const __half* y) {
  mixed(n, out, x, y);
}
