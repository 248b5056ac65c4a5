// The statistics of rows that get a block each, or several. Sums and dot products of whole arrays are such rows too.
#pragma once

#include "../../executor/gpu/row_division.hpp"
#include "../../view/matrix_view.hpp"
#include "group_statistics.hpp"

namespace h16::detail {

// A partial result that starts as all zeros, and that blocks add to in any order. It is read by a later launch.
template <class Sum>
struct atomic_total {
  __device__ void add(const Sum& sum) {
    int64 own[size_t{Sum::integer_count}];
    sum.to_integers(&own[0]);
#pragma unroll
    for (int i = 0; i < Sum::integer_count; ++i) {
      if (own[i] != 0) ::atomicAdd(reinterpret_cast<uint64*>(&integers[i]), uint64(own[i]));
    }
  }
  [[nodiscard]] __device__ Sum read() const { return Sum::from_integers(&integers[0]); }

  int64 integers[size_t{Sum::integer_count}];
};

template <class Format>
struct atomic_total<peak<Format>> {
  __device__ void add(peak<Format> own) { ::atomicMax(&bits, own.bits); }
  [[nodiscard]] __device__ peak<Format> read() const { return {bits}; }

  uint64 bits;
};

// A block for each part of a row. If that is the whole row, the block writes its result.
template <statistic Kind, class R, class Total, class T, class... Others>
HALF16_GLOBAL void long_statistics_kernel(R* out, Total* totals, unsigned parts, matrix_view<const T> in,
                                          matrix_view<const Others>... others) {
  const unsigned i = blockIdx.x / parts;
  const auto found =
      group_statistic<Kind>(whole_block(), in.cols(), {blockIdx.x % parts, parts}, in.row(i), others.row(i)...);
  if (threadIdx.x != 0) return;
  if (parts == 1) {
    out[i] = finished<Kind, R>(found, in.cols());
  } else {
    totals[i].add(found);
  }
}

// A thread for each row that was divided.
template <statistic Kind, class R, class Total>
HALF16_GLOBAL void finish_statistics_kernel(R* out, const Total* totals, size_t rows, size_t cols) {
  const size_t i = thread_in_grid();
  if (i < rows) out[i] = finished<Kind, R>(totals[i].read(), cols);
}

template <statistic Kind, class R, class T, class... Others>
HALF16_LAUNCHER status launch_long_statistics(const gpu& on, R* out, matrix_view<const T> in,
                                              matrix_view<const Others>... others) {
  using Total = atomic_total<partial_statistic<Kind, T, 1 + sizeof...(Others)>>;
  const size_t rows = in.rows();
  const row_division division(rows, in.cols(), 4, blocks_to_fill_a_gpu);
  const unsigned parts = division.parts;
  const size_t bytes = division.most_rows * sizeof(Total);
  return with_scratch(on, parts > 1, bytes, [&](void* scratch) {
    const auto kernel = long_statistics_kernel<Kind, R, Total, T, Others...>;
    auto* const totals = static_cast<Total*>(scratch);
    if (totals == nullptr) return launch_blocks(on, rows, kernel, out, totals, 1U, in, others...);

    status queued = status_of(cudaMemsetAsync(totals, 0, bytes, on.stream()));
    if (queued == status::ok) queued = launch_blocks(on, rows * parts, kernel, out, totals, parts, in, others...);
    if (queued != status::ok) return queued;
    return launch_blocks(on, (rows - 1) / threads_per_block + 1, finish_statistics_kernel<Kind, R, Total>, out, totals,
                         rows, in.cols());
  });
}

}  // namespace h16::detail
