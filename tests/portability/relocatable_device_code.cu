// With -rdc, ptxas refuses a kernel whose launch bounds leave it fewer registers than a function that it calls has
// taken. bfloat16's take the most. This is compiled and not run.
#include <half16/bfloat16.hpp>
#include <half16/rows.hpp>

using h16::bfloat16;

__global__ __launch_bounds__(1024) void add_up(const bfloat16* row, std::size_t n, float* out) {
  *out = h16::device::block_row_sum<float>(row, n);
}

cudaError_t multiply(h16::matrix_view<bfloat16> x, h16::matrix_view<float> out) {
  return h16::device::linear(x, x, out);
}

cudaError_t normalize(h16::matrix_view<bfloat16> x) { return h16::device::layer_norm(x, x, nullptr, nullptr, 0); }
