// The binary16 format in terms of double, which holds every value and every midpoint exactly.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "reference/cases.hpp"

namespace reference {

inline constexpr Bits sign_bit = 0x8000;
inline constexpr Bits infinity = 0x7C00;
inline constexpr Bits quiet_nan = 0x7E00;
inline constexpr Bits one = 0x3C00;
inline constexpr unsigned all_halves = 1U << 16;

constexpr Bits magnitude(Bits x) { return x & 0x7FFF; }
constexpr Bits negated(Bits x) { return x ^ sign_bit; }
constexpr Bits with_sign_of(Bits x, Bits source) { return magnitude(x) | (source & sign_bit); }

// The value of a magnitude if the exponent had no upper limit: `infinity` is 65,536.
inline double unbounded_value(Bits x) {
  const int exponent = x >> 10;
  const int fraction = x & 0x3FF;
  return exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
}

inline double to_double(Bits x) {
  const double size = is_nan(x)                  ? std::numeric_limits<double>::quiet_NaN()
                      : magnitude(x) == infinity ? std::numeric_limits<double>::infinity()
                                                 : unbounded_value(magnitude(x));
  return std::copysign(size, (x & sign_bit) != 0 ? -1.0 : 1.0);
}

// Where rounding passes from the finite magnitude x to the next one.
inline double midpoint_above(Bits x) { return (unbounded_value(x) + unbounded_value(static_cast<Bits>(x + 1))) / 2; }

// The half next to x on the side of zero, or x itself. Infinite from 65,536 up.
inline Bits truncated(double x) {
  if (std::isnan(x)) return quiet_nan;
  const Bits sign = std::signbit(x) ? sign_bit : 0;
  if (std::fabs(x) >= 65536) return sign | infinity;
  const int exponent = std::max(std::ilogb(x), -14);
  return static_cast<Bits>(sign + ((exponent + 14) << 10) + static_cast<int>(std::ldexp(std::fabs(x), 10 - exponent)));
}

inline std::vector<Bits> every_half() {
  std::vector<Bits> values(all_halves);
  std::iota(values.begin(), values.end(), Bits{0});
  return values;
}

// The values at which functions change their behaviour, and their neighbours, with both signs.
constexpr auto special_values() {
  constexpr std::array magnitudes = {0x0000, 0x0001, 0x0002, 0x0003, 0x03FF, 0x0400, 0x0401, 0x1000, 0x3400, 0x3555,
                                     0x3800, 0x3BFF, 0x3C00, 0x3C01, 0x3E00, 0x4000, 0x4100, 0x4200, 0x4400, 0x4900,
                                     0x63FF, 0x6400, 0x67FF, 0x6800, 0x7BFE, 0x7BFF, 0x7C00, 0x7C01, 0x7E00, 0x7FFF};
  std::array<Bits, 2 * magnitudes.size()> values{};
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<Bits>(magnitudes[i / 2] | (i % 2 == 0 ? 0 : sign_bit));
  return values;
}

}  // namespace reference
