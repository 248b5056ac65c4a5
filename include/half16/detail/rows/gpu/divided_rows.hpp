// An operation on a few very long rows, each divided among many blocks.
//
// Each pass is a launch. A block writes only its own part's results, and reads only what earlier passes wrote, so the
// order of the stream is all the synchronization there is.
#pragma once

#include "../../executor/gpu/row_division.hpp"
#include "block_passes.hpp"

namespace h16::detail {

// What one block found in its part of a row. Each member is written by one pass.
template <class Op>
struct part_results {
  row_totals<Op> totals;
  typename Op::extent extent;
  bool needs_last_stage;
};

enum class pass {
  extent,   // only where the sums depend on it
  sums,     // and the extent, where they do not
  attempt,  // the first two stages. In place they write nothing, since the last stage would need the whole input.
  finish    // the last stage, by one block, if any part needs it. Otherwise a row in place is now written.
};

// This thread's sum of one member over the parts of a row, which the block must then add up.
template <class Results, class Partial>
__device__ Partial sum_over_parts(const Results* of_parts, unsigned parts, Partial Results::*member) {
  Partial own;
  for (unsigned k = threadIdx.x; k < parts; k += blockDim.x) own.add(of_parts[k].*member);
  return own;
}

// Each row gets `parts` blocks, or just one to finish a row that is not in place.
template <class Op, class T>
HALF16_ROWS_GLOBAL void divided_rows_kernel(Op op, row_length length, matrix_view<const T> in, matrix_view<T> out,
                                            pass now, unsigned parts, part_results<Op>* scratch) {
  using Results = part_results<Op>;
  const unsigned blocks_of_row = gridDim.x / unsigned(in.rows());
  const unsigned i = blockIdx.x / blocks_of_row;
  const row_part part{blockIdx.x % blocks_of_row, parts};
  Results* const of_parts = scratch + i * parts;
  const block_passes<Op> passes(op, length, in.row(i), out.row(i), in.cols(), part);

  if (now == pass::extent || now == pass::sums) {
    typename Op::extent extent;
    if constexpr (Op::sums_need_extent) {
      if (now == pass::extent) {
        extent = passes.extent();
        if (threadIdx.x == 0) of_parts[part.index].extent = extent;
        return;
      }
      extent = whole_block().total(sum_over_parts(of_parts, parts, &Results::extent));
    }
    const row_totals<Op> totals = passes.totals(extent);
    if (threadIdx.x == 0) of_parts[part.index].totals = totals;
    return;
  }

  const bool is_in_place = in.data() == out.data();
  bool needs_last_stage = false;
  if (now == pass::finish) {
    for (unsigned k = threadIdx.x; k < parts; k += blockDim.x) needs_last_stage |= of_parts[k].needs_last_stage;
    needs_last_stage = !is_true_in_block(!needs_last_stage);
    if (needs_last_stage ? part.index != 0 : !is_in_place) return;
  }
  // Every block adds the parts in the same order, and so has the same totals, in this pass and the next.
  const shared_row<Op>& of_row =
      passes.broadcast(whole_block().total_in_first(sum_over_parts(of_parts, parts, &Results::totals)));
  if (needs_last_stage) return write_with_last_stage(op, length, of_row, in.row(i), out.row(i), in.cols());
  const bool is_decided = passes.work_out(of_row, now == pass::finish || !is_in_place);
  if (now == pass::attempt && threadIdx.x == 0) of_parts[part.index].needs_last_stage = !is_decided;
}

template <class Op>
HALF16_LAUNCHER status launch_divided_rows(const gpu& on, const row_call<Op>& call, const row_length& length,
                                           unsigned parts, part_results<Op>* scratch) {
  for (const pass now : {pass::extent, pass::sums, pass::attempt, pass::finish}) {
    if (now == pass::extent && !Op::sums_need_extent) continue;
    const unsigned blocks_of_row = now == pass::finish && call.in.data() != call.out.data() ? 1 : parts;
    const status queued =
        launch_blocks(on, call.in.rows() * blocks_of_row, divided_rows_kernel<Op, typename Op::number>, call.op, length,
                      call.in, call.out, now, parts, scratch);
    if (queued != status::ok) return queued;
  }
  return status::ok;
}

}  // namespace h16::detail
