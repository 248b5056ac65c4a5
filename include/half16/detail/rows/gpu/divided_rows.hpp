// An operation on a few very long rows, each divided among many blocks.
//
// Each pass is a launch. A block writes only its own part's results, and reads only what earlier passes wrote, so the
// order of the stream is all the synchronization there is.
#pragma once

#include "../../executor/gpu/row_division.hpp"
#include "row_kernels.hpp"

namespace h16::detail {

// Long rows of floats often need the stage in pairs, so there the blocks share it. Other rows almost never do, and are
// spared its two launches.
template <class Op>
inline constexpr bool divides_pair_stage = gives_floats<Op>;

// What one block found in its part of a row. Each member is written by one pass.
template <class Op>
struct part_results {
  row_totals<Op> totals;
  typename Op::extent extent;
  exact_row_sum<Op> exact_sum;
  bool is_open;  // after the attempt
  bool is_open_in_pairs;
  conditional<divides_pair_stage<Op>, pair_sums_of_terms, no_pairs> pair_sums;
};

// In place, only `finish` writes outputs, since a later stage would need the whole input.
enum class pass {
  extent,     // only where the sums depend on it
  sums,       // and the extent, where they do not
  exact_sum,  // only for has_mean. It ends early unless the row needs_exact_mean.
  attempt,    // the first two stages
  pair_sums,  // This and the next are for divides_pair_stage, and end at once in a row that has no open output.
  retry,      // the stage in pairs
  finish      // One block does a row that is still open. Otherwise a row in place is now written.
};

// This thread's sum of one member over the parts of a row, which the block must then add up.
template <class Results, class Partial>
__device__ Partial sum_over_parts(const Results* of_parts, unsigned parts, Partial Results::*member) {
  Partial own{};
  for (unsigned k = threadIdx.x; k < parts; k += blockDim.x) own.add(of_parts[k].*member);
  return own;
}

template <class Results>
__device__ bool is_true_in_any_part(const Results* of_parts, unsigned parts, bool Results::*member) {
  bool is_found = false;
  for (unsigned k = threadIdx.x; k < parts; k += blockDim.x) is_found |= of_parts[k].*member;
  return !whole_block().all(!is_found);
}

// Each row gets `parts` blocks, or just one to finish a row that is not in place.
template <class Op>
HALF16_ROWS_GLOBAL void divided_rows_kernel(Op op, row_length length, batch_for<Op> batch, pass now, unsigned parts,
                                            part_results<Op>* scratch) {
  using Results = part_results<Op>;
  const unsigned blocks_of_row = gridDim.x / unsigned(batch.rows());
  const unsigned i = blockIdx.x / blocks_of_row;
  const row_part part{blockIdx.x % blocks_of_row, parts};
  Results* const of_parts = scratch + i * parts;
  Results& own = of_parts[part.index];
  const whole_block block;
  const row_for<Op> row = batch.row(i);
  const group_passes<Op> passes(block, op, length, row, part);

  if (now == pass::extent || now == pass::sums) {
    typename Op::extent extent;
    if constexpr (Op::sums_need_extent) {
      if (now == pass::extent) {
        extent = passes.extent();
        if (block.rank == 0) own.extent = extent;
        return;
      }
      extent = block.total(sum_over_parts(of_parts, parts, &Results::extent));
    }
    const row_totals<Op> totals = block.total_in_first(passes.own_totals(extent));
    if (block.rank == 0) own.totals = totals;
    return;
  }

  const bool is_open = now > pass::attempt && is_true_in_any_part(of_parts, parts, &Results::is_open);
  const bool goes_to_one_block =
      now == pass::finish && is_open &&
      (!divides_pair_stage<Op> || is_true_in_any_part(of_parts, parts, &Results::is_open_in_pairs));
  if ((now == pass::pair_sums || now == pass::retry) && !is_open) return;
  if (now == pass::finish && (goes_to_one_block ? part.index != 0 : !row.is_in_place())) return;

  // Every block adds the parts in the same order, and so has the same totals, in this pass and the next.
  const prepared_row<Op>& rough = passes.prepare(sum_over_parts(of_parts, parts, &Results::totals));
  if constexpr (has_mean<Op>) {
    if (now == pass::exact_sum) {
      if (!rough.row.needs_exact_mean()) return;
      const exact_row_sum<Op> sum = block.total_in_first(passes.exact_sum_of_thread());
      if (block.rank == 0) own.exact_sum = sum;
      return;
    }
  }
  const prepared_row<Op>& prepared =
      passes.with_exact_mean(rough, [&] { return sum_over_parts(of_parts, parts, &Results::exact_sum); });
  const bool writes = now == pass::finish || !row.is_in_place();
  if (!is_open) {
    const bool is_decided = passes.work_out(prepared, writes);
    if (now == pass::attempt && block.rank == 0) own.is_open = !is_decided;
    return;
  }
  const late_passes<Op> late(block, op, length, prepared.totals, row, goes_to_one_block ? row_part{} : part);
  if (goes_to_one_block) return late.write_row(block);
  if constexpr (divides_pair_stage<Op>) {
    if (now == pass::pair_sums) {
      const auto sums = block.total_in_first(late.sums_in_pairs());
      if (block.rank == 0) own.pair_sums = sums;
      return;
    }
    const auto& pairs = late.pairs_from(block, sum_over_parts(of_parts, parts, &Results::pair_sums));
    const bool is_decided = block.all(late.work_out_in_pairs(pairs, writes));
    if (now == pass::retry && block.rank == 0) own.is_open_in_pairs = !is_decided;
  }
}

template <class Op>
HALF16_LAUNCHER status launch_divided_rows(const gpu& on, const Op& op, const row_length& length,
                                           const batch_for<Op>& batch, unsigned parts, part_results<Op>* scratch) {
  for (const pass now :
       {pass::extent, pass::sums, pass::exact_sum, pass::attempt, pass::pair_sums, pass::retry, pass::finish}) {
    if (now == pass::extent && !Op::sums_need_extent) continue;
    if (now == pass::exact_sum && !has_mean<Op>) continue;
    if ((now == pass::pair_sums || now == pass::retry) && !divides_pair_stage<Op>) continue;
    const unsigned blocks_of_row = now == pass::finish && !batch.first.is_in_place() ? 1 : parts;
    const status queued = launch_blocks(on, batch.rows() * blocks_of_row, divided_rows_kernel<Op>, op, length, batch,
                                        now, parts, scratch);
    if (queued != status::ok) return queued;
  }
  return status::ok;
}

}  // namespace h16::detail
