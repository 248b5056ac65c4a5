// quant.hpp behind a wall of plain data. The same tests link to each build of subject.cpp, for a CPU or a device.
// They include none of the library's code, or the linker could pick their copy of its code.
#pragma once

#include <cstddef>
#include <cstdint>

#include "half16/detail/view/status.hpp"

namespace subject {

enum class Type { int8, uint8, int16, int32, float16, float32 };

// In the order of the library's own.
enum Mode { nearest_even, nearest_away, toward_zero, upward, downward };
enum Scheme { tflite, up_once, away_once };
using Status = h16::status;

enum class Form {
  per_tensor,
  per_channel,
  scalar,  // one scalar call for each element, which is a channel of its own
};

struct Multiplier {
  std::int32_t significand;
  int shift;
};

// The two types say which operation it is.
struct Call {
  Form form;
  Type from;
  Type to;
  int method;  // a Mode or a Scheme
  std::size_t outer;
  std::size_t channels;
  std::size_t inner;
  const void* in;
  void* out;
  const float* scales;
  const Multiplier* multipliers;
  const std::int32_t* zero_points;  // requantization uses only the first
};

constexpr std::size_t size_of(Type type) {
  return type == Type::int8 || type == Type::uint8 ? 1 : type == Type::int16 || type == Type::float16 ? 2 : 4;
}

// With parameters for each channel, a device gives its outcome.
Status run(const Call& call);

}  // namespace subject
