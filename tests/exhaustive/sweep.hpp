// The sweeps over all inputs, for any set of paths through the library.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "reference/cases.hpp"

namespace exhaustive {

using reference::Bits;
using reference::Cases;

struct Path {
  std::string name;
  // Writes the values of the function cases.name. False if this path has no such function.
  std::function<bool(const Cases& cases, Bits* values)> run;
  // Empty if this path converts no floats.
  std::function<void(const std::vector<float>& in, Bits* out)> narrow;
};

// A whole program: reads the command line, shows progress and returns the exit status.
int run_sweeps(int argc, char** argv, const std::vector<Path>& paths);

}  // namespace exhaustive
