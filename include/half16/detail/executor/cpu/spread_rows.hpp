// How threads share a call on rows.
#pragma once

#include "parallel.hpp"

namespace h16::detail {

// Calls work(policy within a row, first row, count). Threads divide each row or else the rows, whichever gives more
// shares.
template <class Policy, class Work>
HALF16_HOST_FUNCTION void spread_rows(Policy policy, size_t rows, size_t cols, Work work) {
  constexpr size_t least_share = grain{}.least_share;
  constexpr size_t cost_of_a_row = 128;  // in elements
  if (cols / least_share > rows) return work(policy, size_t{0}, rows);
  spread(
      policy, rows, [&](size_t first, size_t count) { work(serial, first, count); },
      grain{least_share / (cols + cost_of_a_row) + 1, 1});
}

}  // namespace h16::detail
