// Starts a kernel.
#pragma once

#include <cuda_runtime.h>

#include "../executors.hpp"
#include "thread_groups.hpp"

#define HALF16_GLOBAL static __global__ __launch_bounds__(::h16::detail::threads_per_block)

namespace h16::detail {

inline constexpr unsigned threads_per_block = 256;

// CUDA keeps the error itself, for cudaGetLastError.
HALF16_HOST_FUNCTION status status_of(cudaError_t error) {
  return error == cudaSuccess ? status::ok : status::device_error;
}

struct grid_shape {
  HALF16_HOST_INLINE grid_shape(size_t count, unsigned size = threads_per_block) : blocks(count), threads(size) {}

  size_t blocks;
  unsigned threads;  // at most threads_per_block
};

// Unlike <<<>>>, this reports the launch's own error and not one that an earlier call left behind.
template <class... Parameters, class... Arguments>
HALF16_LAUNCHER status launch_blocks(const gpu& on, grid_shape grid, void (*kernel)(Parameters...),
                                     Arguments... arguments) {
  // That takes over 2^40 elements.
  if (grid.blocks > size_t{highest<int>}) return status::bad_layout;
  if (on.wanted_bytes() != nullptr) return status::ok;
  cudaLaunchConfig_t config{};
  config.gridDim = unsigned(grid.blocks);
  config.blockDim = grid.threads;
  config.stream = on.stream();
  return status_of(cudaLaunchKernelEx(&config, kernel, arguments...));
}

__device__ inline size_t thread_in_grid() { return size_t{blockIdx.x} * threads_per_block + threadIdx.x; }

}  // namespace h16::detail
