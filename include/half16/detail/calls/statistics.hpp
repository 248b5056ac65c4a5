// h16::row_sum, row_mean, row_max and row_argmax. Each writes one result for each row to `out`, which may not overlap
// `in`.
#pragma once

#include "../sum/cpu/row_statistics.hpp"
#include "../view/view_arguments.hpp"

#if HALF16_CUDA
#include "../executor/gpu/cuda_errors.hpp"
#include "../sum/gpu/device_statistics.hpp"
#endif

namespace h16 {
namespace detail {

template <statistic Kind, class Executor, class In, class Out>
HALF16_LAUNCHER status check_and_run_statistics(const Executor& on, matrix_view<In> rows, Out* results) {
  // Empty rows may be null, and so must not be stepped through.
  const auto in =
      input_view<number_in<In>>(rows.empty() ? matrix_view<In>(rows.data(), rows.rows(), rows.cols(), 0) : rows);
  const auto out = output_view(matrix_view<Out>(results, 1, rows.rows()));
  if constexpr (Kind == statistic::argmax && is_integer<number_in<Out>>) {
    if (!in.empty() && in.cols() - 1 > uint64{highest<number_in<Out>>}) return status::index_overflow;
  }
  const status fault = check_memory(out, {in}, output_is::apart);
  return fault != status::ok ? fault : detail::run_statistics<Kind>(on, in, out.data());
}

}  // namespace detail

// Exact, then rounded once to a 16-bit number, float or double. The mean of an empty row is NaN.
template <class R, class In, class Executor, detail::if_executor<Executor> = 0>
[[nodiscard]] HALF16_LAUNCHER status row_sum(const Executor& on, matrix_view<In> in, R* out) {
  return detail::check_and_run_statistics<detail::statistic::sum>(on, in, out);
}

template <class R, class In, class Executor, detail::if_executor<Executor> = 0>
[[nodiscard]] HALF16_LAUNCHER status row_mean(const Executor& on, matrix_view<In> in, R* out) {
  return detail::check_and_run_statistics<detail::statistic::mean>(on, in, out);
}

// NaN if the row has one, and -inf if it is empty. +0 is above -0.
template <class R, class In, class Executor, detail::if_executor<Executor> = 0>
[[nodiscard]] HALF16_LAUNCHER status row_max(const Executor& on, matrix_view<In> in, R* out) {
  return detail::check_and_run_statistics<detail::statistic::max>(on, in, out);
}

// The index of the first NaN, or else of the first element that equals the maximum, or 0 for an empty row.
template <class R, class In, class Executor, detail::if_executor<Executor> = 0>
[[nodiscard]] HALF16_LAUNCHER status row_argmax(const Executor& on, matrix_view<In> in, R* out) {
  return detail::check_and_run_statistics<detail::statistic::argmax>(on, in, out);
}

// On the calling thread.

template <class R, class In>
[[nodiscard]] HALF16_LAUNCHER status row_sum(matrix_view<In> in, R* out) {
  return h16::row_sum(serial, in, out);
}

template <class R, class In>
[[nodiscard]] HALF16_LAUNCHER status row_mean(matrix_view<In> in, R* out) {
  return h16::row_mean(serial, in, out);
}

template <class R, class In>
[[nodiscard]] HALF16_LAUNCHER status row_max(matrix_view<In> in, R* out) {
  return h16::row_max(serial, in, out);
}

template <class R, class In>
[[nodiscard]] HALF16_LAUNCHER status row_argmax(matrix_view<In> in, R* out) {
  return h16::row_argmax(serial, in, out);
}

#if HALF16_CUDA
namespace device {

template <class R, class In>
HALF16_LAUNCHER cudaError_t row_sum(matrix_view<In> in, R* out, cudaStream_t stream = nullptr) {
  return detail::as_cuda_error(h16::row_sum(gpu(stream), in, out));
}

template <class R, class In>
HALF16_LAUNCHER cudaError_t row_mean(matrix_view<In> in, R* out, cudaStream_t stream = nullptr) {
  return detail::as_cuda_error(h16::row_mean(gpu(stream), in, out));
}

template <class R, class In>
HALF16_LAUNCHER cudaError_t row_max(matrix_view<In> in, R* out, cudaStream_t stream = nullptr) {
  return detail::as_cuda_error(h16::row_max(gpu(stream), in, out));
}

template <class R, class In>
HALF16_LAUNCHER cudaError_t row_argmax(matrix_view<In> in, R* out, cudaStream_t stream = nullptr) {
  return detail::as_cuda_error(h16::row_argmax(gpu(stream), in, out));
}

}  // namespace device
#endif

}  // namespace h16
