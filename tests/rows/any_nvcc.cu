// The calls on rows, of both targets, in a CUDA file. It is compiled and not run: with every warning an error, and at
// the default architecture of CUDA 12, which has no atomics on doubles.
#include <half16/rows.hpp>

using Rows = h16::matrix_view<h16::half16>;

bool on_cpu(Rows x, Rows out, float* sums) {
  constexpr h16::status ok = h16::status::ok;
  return h16::softmax(x, x) == ok && h16::layer_norm(h16::parallel, x, x, nullptr, nullptr, 0) == ok &&
         h16::row_sum(x, sums) == ok && h16::linear(x, x, out) == ok;
}

bool on_gpu(Rows x, Rows out, float* sums) {
  namespace device = h16::device;
  return device::softmax(x, x) == cudaSuccess && device::layer_norm(x, x, nullptr, nullptr, 0) == cudaSuccess &&
         device::row_sum(x, sums) == cudaSuccess && device::linear(x, x, out) == cudaSuccess;
}
