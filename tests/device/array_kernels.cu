// The body of the library's array kernel, under names that the harness can launch.
#include "half16/device.hpp"

using h16::half16;
using h16::detail::map_elements;

#define ARRAY_KERNEL(name, op, ...)                                                                               \
  extern "C" __global__ void map_##name(size_t n, half16* out, const half16* x, [[maybe_unused]] const half16* y, \
                                        [[maybe_unused]] const half16* z) {                                       \
    map_elements(op, n, out, __VA_ARGS__);                                                                        \
  }

ARRAY_KERNEL(erf, h16::op::erf, x)
ARRAY_KERNEL(sub, h16::op::sub, x, y)
ARRAY_KERNEL(fma, h16::op::fma, x, y, z)
ARRAY_KERNEL(
    div, [](half16 a, half16 b) { return a / b; }, x, y)
