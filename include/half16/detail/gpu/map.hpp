// The kernel behind every element-wise call on the device.
#pragma once

#include <cuda_runtime.h>

#include "../op.hpp"

namespace h16::detail {

template <class... T>
HALF16_FUNCTION constexpr int chunk_length() {
  // 16 bytes of the narrowest type, unless that spreads a thread's share of the widest too far to coalesce.
  size_t narrowest = 16;
  size_t widest = 1;
  ((narrowest = sizeof(T) < narrowest ? sizeof(T) : narrowest, widest = sizeof(T) > widest ? sizeof(T) : widest), ...);
  return int(16 / narrowest < 32 / widest ? 16 / narrowest : 32 / widest);
}

// What one thread moves at a time.
template <class T, int Length>
struct alignas(sizeof(T) * Length < 16 ? sizeof(T) * Length : 16) chunk {
  // Inputs need not be aligned as the output is. All threads of a launch take the same branch.
  __device__ static chunk load(const T* from) {
    if (reinterpret_cast<size_t>(from) % alignof(chunk) == 0)
      return bit_cast<chunk>(*reinterpret_cast<const words*>(from));
    chunk gathered;
#pragma unroll
    for (int i = 0; i < Length; ++i) gathered.items[i] = from[i];
    return gathered;
  }
  __device__ void store(T* to) const { *reinterpret_cast<words*>(to) = bit_cast<words>(*this); }

  T items[Length];

 private:
  struct alignas(sizeof(T) * Length < 16 ? sizeof(T) * Length : 16) words {
    uint32 items[sizeof(T) * Length / 4];
  };
};

// op:: objects go through pairs, for the packed instructions.
template <class Op, class Out, int Length, class... Chunks>
__device__ void map_chunk(Op& op, chunk<Out, Length>& out, const Chunks&... in) {
#pragma unroll
  for (int i = 0; i < Length; i += 2) {
    if constexpr (is_function<Op>) {
      const auto pair = op(half16x2(in.items[i], in.items[i + 1])...);
      out.items[i] = Out(pair.lo());
      out.items[i + 1] = Out(pair.hi());
    } else {
      out.items[i] = Out(op(in.items[i]...));
      out.items[i + 1] = Out(op(in.items[i + 1]...));
    }
  }
}

// An op that depends on the index has starting_at(i), whose result is called on elements i, i + 1, ... in that order.
template <class Op>
__device__ auto op_from(Op& op, size_t i, int /*preferred*/) -> decltype(op.starting_at(i)) {
  return op.starting_at(i);
}
template <class Op>
__device__ Op& op_from(Op& op, size_t /*i*/, long /*otherwise*/) {
  return op;
}

// Right for a grid of any size. The elements before out's first aligned chunk and after its last go one at a time.
template <class Op, class Out, class... In>
__device__ void map_elements(Op op, size_t n, Out* out, const In*... in) {
  constexpr int length = chunk_length<Out, In...>();
  const size_t thread = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t threads = size_t{gridDim.x} * blockDim.x;
  const size_t to_aligned = (0 - reinterpret_cast<size_t>(out)) % alignof(chunk<Out, length>) / sizeof(Out);
  const size_t head = to_aligned < n ? to_aligned : n;
  const size_t body = (n - head) / length * length;
#pragma unroll 1
  for (size_t i = head + thread * length; i < head + body; i += threads * length) {
    chunk<Out, length> results;
    auto&& from_here = op_from(op, i, 0);
    map_chunk(from_here, results, chunk<In, length>::load(in + i)...);
    results.store(out + i);
  }
#pragma unroll 1
  for (size_t stray = thread; stray < n - body; stray += threads) {
    const size_t i = stray < head ? stray : stray + body;
    out[i] = Out(op_from(op, i, 0)(in[i]...));
  }
}

inline constexpr unsigned threads_per_block = 256;

template <class Op, class Out, class... In>
__global__ void __launch_bounds__(threads_per_block) map_kernel(Op op, size_t n, Out* out, const In*... in) {
  map_elements(op, n, out, in...);
}

// Unlike <<<>>>, this returns the launch's own error and not one that an earlier call left behind.
template <class... Parameters, class... Arguments>
cudaError_t launch_blocks(cudaStream_t stream, size_t blocks, void (*kernel)(Parameters...), Arguments... arguments) {
  cudaLaunchConfig_t launch{};
  launch.gridDim = unsigned(clamped<size_t>(blocks, 1, highest<int>));
  launch.blockDim = threads_per_block;
  launch.stream = stream;
  return cudaLaunchKernelEx(&launch, kernel, arguments...);
}

// One chunk for each thread, as far as the grid reaches.
template <class... T>
size_t blocks_to_map(size_t n) {
  return (n - 1) / (threads_per_block * chunk_length<T...>()) + 1;
}

template <class Op, class Out, class... In>
cudaError_t launch_map(cudaStream_t stream, Op op, size_t n, Out* out, const In*... in) {
  if (n == 0) return cudaSuccess;
  if (out == nullptr || ((in == nullptr) || ...)) return cudaErrorInvalidValue;
  return launch_blocks(stream, blocks_to_map<Out, In...>(n), map_kernel<Op, Out, In...>, op, n, out, in...);
}

}  // namespace h16::detail
