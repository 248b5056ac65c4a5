// Takes rows through the steps of an operation on the GPU, with as many threads for each as suit its length.
#pragma once

#include "divided_rows.hpp"

namespace h16::detail {

inline constexpr unsigned most_rows_in_block = 64;

// Each row is one tile, and is read once. Its group is 2^log_width lanes of a warp or, if that is negative, the block.
template <class Op, class T>
HALF16_ROWS_GLOBAL void short_rows_kernel(Op op, row_length length, matrix_view<const T> in, matrix_view<T> out,
                                          int log_width) {
  const bool is_in_warp = log_width >= 0;
  const unsigned width = is_in_warp ? 1U << log_width : blockDim.x;
  const unsigned groups = is_in_warp ? blockDim.x >> log_width : 1;
  const unsigned group = is_in_warp ? threadIdx.x >> log_width : 0;
  const unsigned rank = threadIdx.x - group * width;
  const size_t first_row = size_t{blockIdx.x} * groups;
  const bool has_row = first_row + group < in.rows();
  const size_t i = first_row + (has_row ? group : 0);

  shared_row<Op>* const rows = shared_rows<Op, most_rows_in_block>();

  row_tile<Op> tile(in.row(i), {in.row(i), has_row ? in.cols() : 0, 0, rank, width});
  row_totals<Op> totals;
  tile.add_extent(totals.extent);
  if constexpr (Op::sums_need_extent) {
    totals.extent = is_in_warp ? lane_group(width).total(totals.extent) : whole_block().total(totals.extent);
  }
  tile.add_sums({op, totals.extent}, totals.sums);
  totals = is_in_warp ? lane_group(width).total_in_first(totals) : whole_block().total_in_first(totals);
  if (rank == 0) rows[group].totals = totals;
  if (is_in_warp) __syncthreads();
  if (threadIdx.x < groups) rows[threadIdx.x].prepare(op, length);
  __syncthreads();

  const bool is_decided = tile.work_out(op, length, rows[group]);
  if (!is_decided) rows[group].needs_last_stage = true;
  const bool are_all_decided = is_true_in_block(is_decided);
  if (!rows[group].needs_last_stage) tile.store(out.row(i));
#pragma unroll 1
  for (unsigned g = 0; !are_all_decided && g < groups; ++g) {
    if (!rows[g].needs_last_stage) continue;
    write_with_last_stage(op, length, rows[g], in.row(first_row + g), out.row(first_row + g), in.cols());
  }
}

// A block for each row.
template <class Op, class T>
HALF16_ROWS_GLOBAL void long_rows_kernel(Op op, row_length length, matrix_view<const T> in, matrix_view<T> out) {
  const block_passes<Op> passes(op, length, in.row(blockIdx.x), out.row(blockIdx.x), in.cols());
  typename Op::extent extent;
  if constexpr (Op::sums_need_extent) extent = passes.extent();
  const shared_row<Op>& of_row = passes.broadcast(passes.totals(extent));
  // In place, a trial comes first, since the last stage needs the whole input.
#pragma unroll 1
  for (bool writes = in.data() != out.data(); passes.work_out(of_row, writes); writes = true) {
    if (writes) return;
  }
  write_with_last_stage(op, length, of_row, in.row(blockIdx.x), out.row(blockIdx.x), in.cols());
}

// The arguments have been checked, and there are elements.
template <class Op>
HALF16_LAUNCHER status run_rows(const gpu& on, const row_call<Op>& call) {
  using T = typename Op::number;
  const size_t rows = call.in.rows();
  const size_t n = call.in.cols();
  const size_t head = rows == 1 || call.in.row_stride() % elements_in_chunk == 0 ? size_t(head_of_row(call.in.data()))
                                                                                 : elements_in_chunk - 1;
  const size_t fragments = (head + n - 1) / elements_in_fragment + 1;
  const size_t tiles = (fragments - 1) / threads_per_block + 1;
  // A term is added within its fragment, and then along a block's tiles and a row's parts, which together take at most
  // tiles + 1 additions. After each of those two, it goes up a tree of the block's threads, which has eight levels.
  const row_length length(n, elements_in_fragment + (tiles + 1) + 8 + 8);

  if (fragments <= warp_size) {
    const int log_width = top_bit(2 * fragments - 1);
    const unsigned threads = clamped(most_rows_in_block << log_width, warp_size, threads_per_block / 2);
    const grid_shape grid((rows - 1) / (threads >> log_width) + 1, threads);
    return launch_blocks(on, grid, short_rows_kernel<Op, T>, call.op, length, call.in, call.out, log_width);
  }
  if (tiles == 1) {
    const grid_shape grid(rows, unsigned(fragments + warp_size - 1) / warp_size * warp_size);
    return launch_blocks(on, grid, short_rows_kernel<Op, T>, call.op, length, call.in, call.out, -1);
  }
  // Every block of a divided row reads what all the others found, so the parts are fewer than a sum's.
  const row_division division(rows, n, 5, blocks_to_fill_a_gpu / 4);
  const unsigned parts = division.parts;
  return with_scratch(on, parts > 1, division.most_parts * sizeof(part_results<Op>), [&](void* scratch) {
    return scratch != nullptr ? launch_divided_rows(on, call, length, parts, static_cast<part_results<Op>*>(scratch))
                              : launch_blocks(on, rows, long_rows_kernel<Op, T>, call.op, length, call.in, call.out);
  });
}

}  // namespace h16::detail
