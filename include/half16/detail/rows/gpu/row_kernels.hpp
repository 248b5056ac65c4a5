// The kernels in which a row belongs to one block, or to some threads of one.
#pragma once

#include "../row_batch.hpp"
#include "group_passes.hpp"
#include "row_teams.hpp"

namespace h16::detail {

// Three blocks of 256 threads leave each 80 registers, which the usual path fits. The last stage would take more, and
// relocatable code cannot be made to take fewer.
#if defined(__CUDACC_RDC__) || defined(__CLANG_RDC__)
#define HALF16_ROWS_GLOBAL HALF16_GLOBAL
#else
#define HALF16_ROWS_GLOBAL static __global__ __launch_bounds__(::h16::detail::threads_per_block, 3)
#endif

// Each row is one tile, which a team holds in its registers.
template <class Op>
HALF16_ROWS_GLOBAL void short_rows_kernel(Op op, row_length length, batch_for<Op> batch, row_teams teams) {
  const unsigned team = threadIdx.x / teams.size();
  const unsigned rank = threadIdx.x - team * teams.size();
  const size_t first_row = size_t{blockIdx.x} * teams.count();
  const bool has_row = first_row + team < batch.rows();
  const row_for<Op> row = batch.row(first_row + (has_row ? team : 0));
  const whole_block block;

  __shared__ uint64 words[row_teams::most_segments * sizeof(prepared_row<Op>) / sizeof(uint64)];
  __shared__ bool is_open[row_teams::most_segments];
  auto* const rows = reinterpret_cast<prepared_row<Op>*>(&words[0]);

  row_tile<Op, tile_layout<Op>> tile(row, {row.in, has_row ? row.n : 0, 0, rank, teams.size()});
  row_totals<Op> totals;
  tile.add_extent(totals.extent);
  if constexpr (Op::sums_need_extent) totals.extent = teams.total(totals.extent, team);
  tile.add_sums({op, totals.extent}, totals.sums);

  // Thread t prepares the row of team t.
  const bool prepares = threadIdx.x < teams.count();
  totals = teams.total(totals, threadIdx.x);
  if (prepares) {
    rows[threadIdx.x] = {totals, totals.template make<typename Op::row>(op, length)};
    is_open[threadIdx.x] = false;
  }
  if constexpr (has_mean<Op>) {
    const bool prepares_again = prepares && rows[threadIdx.x].row.needs_exact_mean();
    if (!block.all(!prepares_again)) {
      exact_row_sum<Op> sum{};
      if (rows[team].row.needs_exact_mean()) sum = own_exact_sum({rank, teams.size()}, row);
      sum = teams.total(sum, threadIdx.x);
      if (prepares_again) rows[threadIdx.x].row = row_from_exact_sum(op, length, rows[threadIdx.x].totals, sum);
      block.synchronize();
      tile.read();  // Keeping it through those calls would spill it from the registers, for usual rows too.
    }
  } else {
    block.synchronize();
  }

  const bool is_decided = tile.work_out(op, length, rows[team]);
  if (!is_decided) is_open[team] = true;
  const bool are_all_decided = block.all(is_decided);
  if (!is_open[team]) tile.store();
#pragma unroll 1
  for (unsigned t = 0; !are_all_decided && t < teams.count(); ++t) {
    if (is_open[t]) late_passes<Op>(block, op, length, rows[t].totals, batch.row(first_row + t)).write_row(block);
  }
}

// A block for each row.
template <class Op>
HALF16_ROWS_GLOBAL void long_rows_kernel(Op op, row_length length, batch_for<Op> batch) {
  group_passes<Op>({}, op, length, batch.row(blockIdx.x)).write_row();
}

}  // namespace h16::detail
