#include "device/launches_kernels.hpp"

namespace {

__global__ void add_kernel(unsigned* to, const unsigned* from) { *to += *from + 1; }

__global__ void grid_id_kernel(unsigned long long* out) {
  unsigned long long id = 0;
  asm("mov.u64 %0, %%gridid;" : "=l"(id));
  *out = id;
}

template <class... Arguments>
cudaError_t launch(void* stream, void (*kernel)(Arguments...), Arguments... arguments) {
  const cudaLaunchConfig_t config{1, 1, 0, static_cast<cudaStream_t>(stream), nullptr, 0};
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

}  // namespace

cudaError_t add_successor(void* stream, unsigned* to, const unsigned* from) {
  return launch(stream, add_kernel, to, from);
}

cudaError_t store_grid_id(void* stream, unsigned long long* out) { return launch(stream, grid_id_kernel, out); }
