// When a call divides each row among several blocks, which then meet in scratch memory.
#pragma once

#include "scratch.hpp"

namespace h16::detail {

// Several times over, so that the last wave of blocks leaves little of the GPU idle.
inline constexpr size_t blocks_to_fill_a_gpu = 4096;

// How many blocks each row gets, of at most `blocks` in all. Dividing costs more launches, so it is for rows that are
// too few to fill a GPU, and long enough for `least_parts` blocks.
HALF16_HOST_FUNCTION unsigned parts_of_row(size_t rows, size_t cols, size_t least_parts, size_t blocks) {
  constexpr size_t most_rows = 256;
  const size_t parts = cols / (size_t{threads_per_block} * 32);
  return rows > most_rows || parts < least_parts ? 1 : unsigned(clamped<size_t>(parts, 1, blocks / rows));
}

}  // namespace h16::detail
