// A user's CUDA program. It is built and not run.
#if defined(SINGLE_HEADER)
#include <half16_single.hpp>
#else
#include <half16/device.hpp>
#endif

int main() {
  h16::half16* values = nullptr;
  if (cudaMalloc(&values, 100 * sizeof *values) != cudaSuccess) return 1;
  return h16::device::apply(h16::op::erf, values, values, 100) == cudaSuccess ? 0 : 1;
}
