// The tables printed after a run: the best time of each contender.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "harness.hpp"

namespace bench {

struct Result {
  Row row;
  std::string contender;
  double nanoseconds;  // For one element. Infinite if the benchmark was filtered out.
  std::optional<std::size_t> wrong;
};

// Tables and rows come in the order of their first results.
void print_summary(const std::vector<Result>& results);

// A line for each measured result: table, row, contender, nanoseconds, wrong results.
std::string to_csv(const std::vector<Result>& results);

}  // namespace bench
