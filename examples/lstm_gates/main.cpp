// An LSTM cell's gates as one Thrust expression, and so one pass over memory. Builds for the CPP, OMP and CUDA systems.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/transform.h>
#include <thrust/zip_function.h>

#include <half16/thrust.hpp>

#include "common/example.hpp"
#if defined(__CUDACC__)
#include "common/gpu.hpp"
#endif

namespace {

using h16::half16;
using Vector = thrust::device_vector<half16>;

// The hidden state, from the four gates before activation and the previous cell state.
Vector hidden_state(const Vector& input, const Vector& forget, const Vector& candidate, const Vector& output,
                    const Vector& cell) {
  using namespace thrust::placeholders;
  namespace op = h16::op;
  const auto gates = op::sigmoid(_4) * op::tanh(op::sigmoid(_2) * _5 + op::sigmoid(_1) * op::tanh(_3));

  Vector hidden(cell.size());
  thrust::transform(
      thrust::make_zip_iterator(input.begin(), forget.begin(), candidate.begin(), output.begin(), cell.begin()),
      thrust::make_zip_iterator(input.end(), forget.end(), candidate.end(), output.end(), cell.end()), hidden.begin(),
      thrust::make_zip_function(gates));
  return hidden;
}

int run() {
#if defined(__CUDACC__)
  if (!gpu::name()) return example::skip_without_gpu();
#endif
  constexpr std::size_t n = 4096;
  const auto input = example::values(n, 3);
  const auto forget = example::values(n, 5);
  const auto candidate = example::values(n, 7);
  const auto output = example::values(n, 11);
  const auto cell = example::values(n, 13);

  const Vector hidden = hidden_state(input, forget, candidate, output, cell);

  std::vector<half16> results(n);
  thrust::copy(hidden.begin(), hidden.end(), results.begin());
  return example::compare(results, [&](std::size_t i) {
    return sigmoid(output[i]) * tanh(sigmoid(forget[i]) * cell[i] + sigmoid(input[i]) * tanh(candidate[i]));
  });
}

}  // namespace

int main() { return example::run(run); }
