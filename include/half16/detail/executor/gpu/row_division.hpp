// When a call divides each row among several blocks, which then meet in scratch memory.
#pragma once

#include "scratch.hpp"

namespace h16::detail {

// Several times over, so that the last wave of blocks leaves little of the GPU idle.
inline constexpr size_t blocks_to_fill_a_gpu = 4096;

// Dividing costs more launches, so it is for rows that are too few to fill a GPU, and long enough for `least_parts`
// blocks each. There are at most `blocks` in all.
struct row_division {
  HALF16_HOST_INLINE row_division(size_t rows, size_t cols, size_t least_parts, size_t blocks) {
    constexpr size_t limit = 256;
    const size_t by_length = cols / (size_t{threads_per_block} * 32);
    if (by_length < least_parts) return;
    most_rows = clamped<size_t>(rows, 1, limit);
    most_parts = clamped<size_t>(by_length * most_rows, 1, blocks);
    if (rows <= limit) parts = unsigned(most_parts / rows);
  }

  unsigned parts = 1;  // of each row

  // The most rows that are divided, and their parts in all, in a call of this shape or any smaller one. Scratch memory
  // goes by these, so that a workspace for the largest batch serves every other.
  size_t most_rows = 0;
  size_t most_parts = 0;
};

}  // namespace h16::detail
