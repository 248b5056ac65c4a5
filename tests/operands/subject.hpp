// The library's side of each call. It is built with the flags under test, and the judge is not.
#pragma once

#include <string>
#include <vector>

#include "operands/calls.hpp"

enum class Path { single_values, pairs, arrays, fused };

// A result for each row. A condition gives the bits of 1 or 0, and remquo's quotient those of its low six bits.
std::vector<std::uint16_t> run_call(const std::string& name, Path path, const std::vector<Row>& rows);
