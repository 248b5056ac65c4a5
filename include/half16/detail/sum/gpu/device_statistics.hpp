// h16::device::row_sum, row_mean, row_max and row_argmax.
#pragma once

#include "../statistic_calls.hpp"
#include "long_statistics.hpp"
#include "../../executor/gpu/cuda_errors.hpp"

namespace h16 {
namespace detail {

// 2^log_width lanes for each row.
template <statistic Kind, class T, class R>
HALF16_GLOBAL void short_statistics_kernel(matrix_view<const T> in, R* out, int log_width) {
  const size_t i = thread_in_grid() >> log_width;
  if (i >= in.rows()) return;
  const lane_group group(1U << log_width);
  const auto whole = group_statistic<Kind>(group, in.cols(), row_part{}, in.row(i));
  if (group.rank == 0) out[i] = finished<Kind, R>(whole, in.cols());
}

template <statistic Kind, class In, class Out>
HALF16_LAUNCHER cudaError_t launch_statistics(cudaStream_t stream, matrix_view<In> in, Out* out) {
  using T = number_in<In>;
  using R = number_in<Out>;
  const statistic_arguments<Kind, In, Out> call(in, out);
  if (is_refused(call.check())) return cudaErrorInvalidValue;
  const size_t rows = in.rows();
  const size_t cols = in.cols();
  if (rows == 0) return cudaSuccess;

  // A thread should have enough elements to outweigh meeting the others, unless that leaves the GPU short of threads.
  constexpr size_t elements_for_a_thread = 64;
  const size_t threads = cols / elements_for_a_thread;
  if (threads >= threads_per_block || (threads > warp_size && rows < blocks_to_fill_a_gpu)) {
    return launch_long_statistics<Kind>(stream, nullptr, call.out, call.in);
  }
  const int log_width = top_bit(clamped<size_t>(threads, 1, warp_size));
  return launch_blocks(stream, (rows - 1) / (threads_per_block >> log_width) + 1, short_statistics_kernel<Kind, T, R>,
                       call.in, call.out, log_width);
}

}  // namespace detail

namespace device {

// As on the CPU, with `out` in device memory.
#define HALF16_ROW_STATISTIC(kind)                                                                    \
  template <class R, class In>                                                                        \
  HALF16_LAUNCHER cudaError_t row_##kind(matrix_view<In> in, R* out, cudaStream_t stream = nullptr) { \
    return detail::launch_statistics<detail::statistic::kind>(stream, in, out);                       \
  }
HALF16_ROW_STATISTIC(sum)
HALF16_ROW_STATISTIC(mean)
HALF16_ROW_STATISTIC(max)
HALF16_ROW_STATISTIC(argmax)
#undef HALF16_ROW_STATISTIC

}  // namespace device
}  // namespace h16
