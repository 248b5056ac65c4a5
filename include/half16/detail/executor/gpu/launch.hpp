// Starts a kernel.
#pragma once

#include <cuda_runtime.h>

#include "thread_groups.hpp"

// For kernels, and every host function that leads to one. The files of a program may differ in their -arch and in what
// the null stream means, so the linker must not let one file's copy stand in for another's.
#define HALF16_LAUNCHER static inline
#define HALF16_GLOBAL static __global__ __launch_bounds__(::h16::detail::threads_per_block)

namespace h16::detail {

inline constexpr unsigned threads_per_block = 256;

// A kernel that met any other pointer would leave the whole CUDA context unusable.
template <class T>
HALF16_HOST_FUNCTION bool is_usable(const T* array) {
  return array != nullptr && reinterpret_cast<size_t>(array) % alignof(T) == 0;
}

struct grid_shape {
  HALF16_HOST_INLINE grid_shape(size_t count, unsigned size = threads_per_block) : blocks(count), threads(size) {}

  size_t blocks;
  unsigned threads;  // at most threads_per_block
};

// Unlike <<<>>>, this returns the launch's own error and not one that an earlier call left behind.
template <class... Parameters, class... Arguments>
HALF16_LAUNCHER cudaError_t launch_blocks(cudaStream_t stream, grid_shape grid, void (*kernel)(Parameters...),
                                          Arguments... arguments) {
  // No memory holds an array that needs more.
  if (grid.blocks > size_t{highest<int>}) return cudaErrorInvalidValue;
  cudaLaunchConfig_t config{};
  config.gridDim = unsigned(grid.blocks);
  config.blockDim = grid.threads;
  config.stream = stream;
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

__device__ inline size_t thread_in_grid() { return size_t{blockIdx.x} * threads_per_block + threadIdx.x; }

}  // namespace h16::detail
