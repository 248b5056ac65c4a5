// Takes rows through the steps of an operation on the GPU, with as many threads for each as suit its length.
#pragma once

#include "divided_rows.hpp"

namespace h16::detail {

// The most places that a row's first chunk may have before the row.
template <class T, class R>
HALF16_HOST_FUNCTION size_t greatest_head(const row_batch<T, R>& batch) {
  for (int axis = 0; axis < batch.leading.rank(); ++axis) {
    if (batch.leading.strides(axis)[0] % elements_in_vector<T> != 0) return elements_in_vector<T> - 1;
  }
  return size_t(head_of_row(batch.first.in));
}

// The arguments have been checked, and there are elements.
template <class Op>
HALF16_LAUNCHER status run_rows(const gpu& on, const Op& op, const batch_for<Op>& batch) {
  const size_t rows = batch.rows();
  const size_t n = batch.first.n;
  const size_t fragments = (greatest_head(batch) + n - 1) / tile_layout<Op>::elements + 1;
  const size_t tiles = (fragments - 1) / threads_per_block + 1;
  const row_length length = length_of_tiled_row<tile_layout<Op>>(n, tiles, size_t(top_bit(threads_per_block)));

  if (tiles == 1) {
    const row_teams teams(unsigned(fragments), rows);
    const grid_shape grid(pieces_of(rows, teams.count()), teams.count() * teams.size());
    return launch_blocks(on, grid, short_rows_kernel<Op>, op, length, batch, teams);
  }
  // Every block of a divided row reads what all the others found, so the parts are fewer than a sum's.
  const row_division division(rows, n, 5, blocks_to_fill_a_gpu / 4);
  const unsigned parts = division.parts;
  return with_scratch(on, parts > 1, division.most_parts * sizeof(part_results<Op>), [&](void* scratch) {
    return scratch != nullptr
               ? launch_divided_rows(on, op, length, batch, parts, static_cast<part_results<Op>*>(scratch))
               : launch_blocks(on, rows, long_rows_kernel<Op>, op, length, batch);
  });
}

}  // namespace h16::detail
