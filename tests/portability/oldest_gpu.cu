// CUDA 12 compiles for sm_52 unless told otherwise, and that has no half arithmetic.
#include <half16/half16.hpp>

__global__ void activate(h16::half16* x, h16::half16x2* y) {
  if (x[0] < x[1]) x[0] = exp(x[0]) * x[1] + 1;
  y[0] = fma(gelu(y[0]), y[1], y[2]);
}
