// X(name, type) for each integer type that converts, for kernels that are looked up by name.
#pragma once

#include <cstdint>

// clang-format off
#define INTEGER_TYPES(X) \
  X(bool, bool) X(int8, std::int8_t) X(uint8, std::uint8_t) X(int16, std::int16_t) X(uint16, std::uint16_t) \
  X(int32, std::int32_t) X(uint32, std::uint32_t) X(int64, std::int64_t) X(uint64, std::uint64_t)
// clang-format on
