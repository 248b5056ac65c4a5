// The calls on every path, and a few that reach the long numbers, under names that the harness can launch.
#include "operands/scalar_call.hpp"

#define KERNEL(kernel, call)                                                       \
  extern "C" __global__ void kernel(size_t n, std::uint16_t* out, const Row* in) { \
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;                \
    if (i < n) out[i] = tested::call(in[i]);                                       \
  }
#define ON_PAIRS(name, ...) KERNEL(name, name<tested::Pair>)
CALLS_ON_EVERY_PATH(ON_PAIRS)
KERNEL(remainder_x_double, remainder_x_double<tested::Half>)
KERNEL(atan2_x_Long, atan2_x_Long<tested::Half>)

// The cell is the high lane of a pair.
extern "C" __global__ void add_x_Long(size_t n, std::uint16_t* out, const Row* in) {
  __shared__ tested::Pair cells[64];
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= n) return;
  cells[threadIdx.x] = tested::Pair::from_bits(unsigned{in[i].x} << 16);
  atomicAdd(&cells[threadIdx.x], static_cast<Long>(in[i].s));
  out[i] = cells[threadIdx.x].hi().bits();
}
