// The calls on rows behind a wall of plain data. The same tests link to each build of subject.cpp, for a CPU or a
// device. They include none of the library's code, or the linker could pick their copy of it.
#pragma once

#include <functional>

#include "half16/detail/view/status.hpp"
#include "rows/cases.hpp"
#include "rows/elements.hpp"
#include "tensor/shapes.hpp"

namespace rows {

using shapes::Sizes;

// For a matrix_view it has two axes, and the last stride is 1.
struct View {
  Address data;
  Sizes sizes;
  Sizes strides;
};

struct Call : Variant {
  float parameter;
  View in;
  View out;
  Address weight = {};
  Address bias = {};
  int threads = 0;  // if any, with h16::threads
  bool is_on_tensors = false;

  std::vector<const Elements*> arrays = {};  // what the addresses point into, for a subject that copies them
};

namespace subject {

h16::status run(const Call& call);

// The step at which the tests walk the cases: 1, unless the path is slow.
std::size_t case_step();

// Runs `check` once for each way in which approximate instructions may err.
void under_every_error_model(const std::function<void()>& check);

// How many kernels `calls` launches.
std::size_t launches_of(const std::function<void()>& calls);

// The instructions that they execute, if a simulator counts those. Otherwise 0.
struct Instructions {
  double all = 0;
  double in_double = 0;  // conversions included
};
Instructions instructions_of(const std::function<void()>& calls);

}  // namespace subject
}  // namespace rows
