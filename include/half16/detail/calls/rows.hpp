// h16::softmax, log_softmax, rms_norm and layer_norm. `out` may be `in`. A null weight means ones, and a null bias
// none.
#pragma once

#include "../rows/cpu/norm_steps.hpp"
#include "../rows/cpu/row_walk.hpp"
#include "../rows/cpu/softmax_steps.hpp"
#include "../view/view_arguments.hpp"

#if HALF16_CUDA
#include "../executor/gpu/cuda_errors.hpp"
#include "../rows/gpu/device_rows.hpp"
#endif

namespace h16 {
namespace detail {

// The stand-in lets input_view's message be the only one.
template <class Out>
using row_number = conditional<is_half<number_in<Out>>, number_in<Out>, half16>;
template <class Out>
using columns_for = column_values<row_number<Out>>;

// `of_parameter` is what the operation's own parameter has been found to be.
template <class Executor, class Op, class In, class Out>
HALF16_LAUNCHER status check_and_run_rows(const Executor& on, const Op& op, matrix_view<In> in, matrix_view<Out> out,
                                          status of_parameter, columns_for<Out> weight = {},
                                          columns_for<Out> bias = {}) {
  using T = typename Op::number;
  static_assert(is_same<number_in<Out>, T> || !is_same<number_in<In>, T>,
                "half16: the output of softmax or a norm has the type of its input");
  const row_call<Op> call{
      op, input_view<T>(in), {reinterpret_cast<T*>(output_view(out).data()), out.rows(), out.cols(), out.row_stride()}};
  if (in.rows() != out.rows() || in.cols() != out.cols()) return status::shape_mismatch;
  if (of_parameter != status::ok) return of_parameter;
  const status fault = check_memory(call.out, {call.in, weight.as_row(in.cols()), bias.as_row(in.cols())},
                                    output_is::apart_or_first_input);
  return fault != status::ok || in.empty() ? fault : detail::run_rows(on, call);
}

// Floats are read as bits, which no flag can flush or take for finite.
template <bool IsLog, class Executor, class In, class Out>
HALF16_LAUNCHER status run_softmax(const Executor& on, matrix_view<In> in, matrix_view<Out> out, float scale) {
  const uint32 bits = opaque(bit_cast<uint32>(scale));
  const bool is_finite = (bits & binary32::magnitude) < binary32::infinity;
  return check_and_run_rows(on, softmax_operation<row_number<Out>, IsLog>{softmax_scale(bits)}, in, out,
                            is_finite ? status::ok : status::bad_scale);
}

template <bool Centers, class Executor, class In, class Out>
HALF16_LAUNCHER status run_norm(const Executor& on, matrix_view<In> in, matrix_view<Out> out, columns_for<Out> weight,
                                columns_for<Out> bias, float epsilon) {
  using Op = norm_operation<row_number<Out>, Centers>;
  const uint32 bits = opaque(bit_cast<uint32>(epsilon));
  const bool is_valid = bits <= binary32::infinity || bits == binary32::sign;
  Op op{{{weight.data, Op::format::one}, {}}, bit_cast<double>(widen<binary64, binary32>(bits & binary32::magnitude))};
  if constexpr (Centers) op.columns.bias = {bias.data, Op::format::sign};  // Adding -0 changes nothing.
  return check_and_run_rows(on, op, in, out, is_valid ? status::ok : status::bad_epsilon, weight, bias);
}

}  // namespace detail

template <class Out, class In = const Out, class Executor, detail::if_executor<Executor> = 0>
[[nodiscard]] HALF16_LAUNCHER status softmax(const Executor& on, matrix_view<In> in, matrix_view<Out> out,
                                             float scale = 1) {
  return detail::run_softmax<false>(on, in, out, scale);
}

template <class Out, class In = const Out, class Executor, detail::if_executor<Executor> = 0>
[[nodiscard]] HALF16_LAUNCHER status log_softmax(const Executor& on, matrix_view<In> in, matrix_view<Out> out,
                                                 float scale = 1) {
  return detail::run_softmax<true>(on, in, out, scale);
}

template <class Out, class In = const Out, class Executor, detail::if_executor<Executor> = 0>
[[nodiscard]] HALF16_LAUNCHER status rms_norm(const Executor& on, matrix_view<In> in, matrix_view<Out> out,
                                              detail::columns_for<Out> weight, float epsilon) {
  return detail::run_norm<false>(on, in, out, weight, {}, epsilon);
}

template <class Out, class In = const Out, class Executor, detail::if_executor<Executor> = 0>
[[nodiscard]] HALF16_LAUNCHER status layer_norm(const Executor& on, matrix_view<In> in, matrix_view<Out> out,
                                                detail::columns_for<Out> weight, detail::columns_for<Out> bias,
                                                float epsilon) {
  return detail::run_norm<true>(on, in, out, weight, bias, epsilon);
}

// On the calling thread.

template <class Out, class In = const Out>
[[nodiscard]] HALF16_LAUNCHER status softmax(matrix_view<In> in, matrix_view<Out> out, float scale = 1) {
  return h16::softmax(serial, in, out, scale);
}

template <class Out, class In = const Out>
[[nodiscard]] HALF16_LAUNCHER status log_softmax(matrix_view<In> in, matrix_view<Out> out, float scale = 1) {
  return h16::log_softmax(serial, in, out, scale);
}

template <class Out, class In = const Out>
[[nodiscard]] HALF16_LAUNCHER status rms_norm(matrix_view<In> in, matrix_view<Out> out, detail::columns_for<Out> weight,
                                              float epsilon) {
  return h16::rms_norm(serial, in, out, weight, epsilon);
}

template <class Out, class In = const Out>
[[nodiscard]] HALF16_LAUNCHER status layer_norm(matrix_view<In> in, matrix_view<Out> out,
                                                detail::columns_for<Out> weight, detail::columns_for<Out> bias,
                                                float epsilon) {
  return h16::layer_norm(serial, in, out, weight, bias, epsilon);
}

#if HALF16_CUDA
namespace device {

template <class Out, class In = const Out>
HALF16_LAUNCHER cudaError_t softmax(matrix_view<In> in, matrix_view<Out> out, float scale = 1,
                                    cudaStream_t stream = nullptr) {
  return detail::as_cuda_error(h16::softmax(gpu(stream), in, out, scale));
}

template <class Out, class In = const Out>
HALF16_LAUNCHER cudaError_t log_softmax(matrix_view<In> in, matrix_view<Out> out, float scale = 1,
                                        cudaStream_t stream = nullptr) {
  return detail::as_cuda_error(h16::log_softmax(gpu(stream), in, out, scale));
}

template <class Out, class In = const Out>
HALF16_LAUNCHER cudaError_t rms_norm(matrix_view<In> in, matrix_view<Out> out, detail::columns_for<Out> weight,
                                     float epsilon, cudaStream_t stream = nullptr) {
  return detail::as_cuda_error(h16::rms_norm(gpu(stream), in, out, weight, epsilon));
}

template <class Out, class In = const Out>
HALF16_LAUNCHER cudaError_t layer_norm(matrix_view<In> in, matrix_view<Out> out, detail::columns_for<Out> weight,
                                       detail::columns_for<Out> bias, float epsilon, cudaStream_t stream = nullptr) {
  return detail::as_cuda_error(h16::layer_norm(gpu(stream), in, out, weight, bias, epsilon));
}

}  // namespace device
#endif

}  // namespace h16
