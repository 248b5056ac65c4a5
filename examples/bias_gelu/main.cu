// Runs a hand-written kernel on half16x2 that fuses a bias with GELU.
#include "bias_gelu/kernel.cuh"
#include "common/example.hpp"
#include "common/gpu.hpp"

namespace {

int run() {
  if (!gpu::name()) return example::skip_without_gpu();

  constexpr unsigned rows = 64;
  constexpr unsigned columns = 3072;
  const auto x = example::values(std::size_t{rows} * columns, 3);
  const auto b = example::values(columns, 5);
  const gpu::Array<h16::half16> activations(x);
  const gpu::Array<h16::half16> bias(b);

  // Rows of even length in memory from cudaMalloc have the 4-byte alignment that pairs need.
  bias_gelu<<<rows, 256>>>(reinterpret_cast<h16::half16x2*>(activations.data()),
                           reinterpret_cast<const h16::half16x2*>(bias.data()), columns / 2);
  gpu::check(cudaGetLastError());

  return example::compare(activations.to_host(), [&](std::size_t i) { return gelu(x[i] + b[i % columns]); });
}

}  // namespace

int main() { return example::run(run); }
