// The statistics of rows, on the GPU.
#pragma once

#include "long_statistics.hpp"

namespace h16::detail {

// 2^log_width lanes for each row.
template <statistic Kind, class T, class R>
HALF16_GLOBAL void short_statistics_kernel(matrix_view<const T> in, R* out, int log_width) {
  const size_t i = thread_in_grid() >> log_width;
  if (i >= in.rows()) return;
  const lane_group group(1U << log_width);
  const auto whole = group_statistic<Kind>(group, in.cols(), row_part{}, in.row(i));
  if (group.rank == 0) out[i] = finished<Kind, R>(whole, in.cols());
}

// The arguments have been checked.
template <statistic Kind, class T, class R>
HALF16_LAUNCHER status run_statistics(const gpu& on, matrix_view<const T> in, R* out) {
  const size_t rows = in.rows();
  const size_t cols = in.cols();
  if (rows == 0) return status::ok;

  // A thread should have enough elements to outweigh meeting the others, unless that leaves the GPU short of threads.
  constexpr size_t elements_for_a_thread = 64;
  const size_t threads = cols / elements_for_a_thread;
  if (threads >= threads_per_block || (threads > warp_size && rows < blocks_to_fill_a_gpu)) {
    return launch_long_statistics<Kind>(on, out, in);
  }
  const int log_width = top_bit(clamped<size_t>(threads, 1, warp_size));
  return launch_blocks(on, (rows - 1) / (threads_per_block >> log_width) + 1, short_statistics_kernel<Kind, T, R>, in,
                       out, log_width);
}

// The sum or the mean of a whole array, or the dot product of two, is that of a single row.
template <statistic Kind, class R, class... T>
HALF16_LAUNCHER status run_sum(const gpu& on, size_t n, R* out, const T*... in) {
  return launch_long_statistics<Kind>(on, out, matrix_view(in, 1, n)...);
}

}  // namespace h16::detail
