// quant.hpp behind a wall of plain data. The same tests link to each build of cpu_subject.cpp and to the device's
// subject. They must not include the library, or the linker could pick their copy of its code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace subject {

enum class Type { int8, uint8, int16, int32, float16, float32 };

// In the order of the library's own.
enum Mode { nearest_even, nearest_away, toward_zero, upward, downward };
enum Scheme { tflite, up_once, away_once };
enum class Status { ok, bad_scale, bad_shift, bad_zero_point, bad_layout, null_pointer, refused };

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

// Instruction sets, or ways to reach the device.
std::vector<std::string> paths();

// False where this machine lacks the path.
bool use(const std::string& path);

// Status::refused stands for cudaErrorInvalidValue, which names no cause.
Status run(const Call& call);

}  // namespace subject
