// Rows for each call of calls.hpp, and their results by MPFR.
#pragma once

#include <string>
#include <vector>

#include "operands/calls.hpp"

struct Problem {
  std::string name;
  std::vector<Row> rows;  // whole runs
  std::vector<std::uint16_t> right;
};

std::vector<std::string> names_on_every_path();
std::vector<std::string> names_on_single_values();

// Special and seeded operands, and neighbouring values of s on both sides of a step in the result. A run of a call
// without x has one row.
const Problem& problem_for(const std::string& name);

// "" if all are right, and otherwise the first few that are not.
std::string wrong_results(const Problem& problem, const std::vector<std::uint16_t>& got);
