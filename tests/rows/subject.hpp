// rows.hpp behind a wall of plain data. The same tests link to each build of subject.cpp, for a CPU or a device.
// They include none of the library's code, or the linker could pick their copy of it.
#pragma once

#include <functional>

#include "half16/detail/view/status.hpp"
#include "rows/cases.hpp"

namespace rows {

struct View {
  Bits* data;
  std::size_t rows;
  std::size_t cols;
  std::size_t stride;
};

struct Array {
  const Bits* data;
  std::size_t size;
};

struct Call {
  Function function;
  float parameter;
  View in;
  View out;
  const Bits* weight = nullptr;
  const Bits* bias = nullptr;
  int threads = 0;  // if any, with h16::threads

  std::vector<Array> arrays = {};  // what the pointers point into, for a subject that copies them
};

namespace subject {

h16::status run(const Call& call);

// The step at which the tests walk the cases: 1, unless the path is slow.
std::size_t case_step();

// Runs `check` once for each way in which approximate instructions may err.
void under_every_error_model(const std::function<void()>& check);

}  // namespace subject
}  // namespace rows
