// softmax and the norms on the GPU, beside a copy that moves as many bytes.
#include <half16/rows.hpp>

#include "gpu/arrays.hpp"
#include "row_inputs.hpp"

namespace bench {
namespace {

template <class T>
void time_rows(benchmark::State& state, RowFunction function, RowKind kind, std::size_t cols, bool is_against_peers) {
  const RowInputs<T> inputs(function, kind, cols, std::size_t{1} << 20);
  const gpu::Array<T> weight(inputs.weight), bias(inputs.bias);
  const std::size_t rows = (is_against_peers ? on_gpu : on_gpu / 8) / cols, n = rows * cols;
  const gpu::Array<T> values(n);
  std::size_t filled = inputs.in.size();
  gpu::check(cudaMemcpy(values.data(), inputs.in.data(), filled * sizeof(T), cudaMemcpyHostToDevice));
  for (; filled < n; filled *= 2) {
    const std::size_t bytes = std::min(filled, n - filled) * sizeof(T);
    gpu::check(cudaMemcpy(values.data() + filled, values.data(), bytes, cudaMemcpyDeviceToDevice));
  }

  const h16::matrix_view<const T> in(values.data(), rows, cols);
  const h16::matrix_view<T> out(device_output<T>(on_gpu), rows, cols);
  measure_with_workspace(state, n, [&](const h16::gpu& on) {
    return function == RowFunction::softmax       ? h16::softmax(on, in, out, inputs.parameter)
           : function == RowFunction::log_softmax ? h16::log_softmax(on, in, out, inputs.parameter)
           : function == RowFunction::rms_norm
               ? h16::rms_norm(on, in, out, weight.data(), inputs.parameter)
               : h16::layer_norm(on, in, out, weight.data(), bias.data(), inputs.parameter);
  });
}

void add_all() {
  const Contender copy = device_copy_contender(on_gpu, 2 * sizeof(h16::half16));
  add_row_tables<h16::half16>("GPU", time_rows<h16::half16>, copy);
  add_row_tables<h16::bfloat16>("GPU", time_rows<h16::bfloat16>, copy);
}

const Suite suite(add_all);

}  // namespace
}  // namespace bench
