// Inputs for stochastic rounding that sit right at its threshold.
#pragma once

#include <cmath>

#include "cast/cases.hpp"
#include "half16/half16.hpp"

namespace cases {

struct Draws {
  std::uint64_t seed, first_index;

  std::uint32_t at(std::size_t i) const { return h16::stochastic_bits(seed, first_index + i); }

  // The usual floats, and between them those whose dropped fraction is just below, at or above their own random word.
  std::vector<Bits> inputs(std::size_t n) const {
    std::vector<Bits> list = spread(exact::float32, n);
    for (std::size_t i = 0; i < n; i += 2) {
      const double whole = i % 4 == 0 ? 0 : static_cast<double>(i % 2048);
      const int power = whole < 1024 ? -24 : static_cast<int>(i % 29) - 24;
      const auto x = static_cast<float>(std::ldexp(whole + at(i) * 0x1p-32, power));
      list[i] = (h16::detail::bit_cast<std::uint32_t>(i % 5 == 0 ? -x : x) + i % 3 - 1) & 0xFFFFFFFF;
    }
    return list;
  }

  Bytes expected(std::vector<Bits> list) const {
    for (std::size_t i = 0; i < list.size(); ++i) list[i] = exact::round_stochastic(list[i], at(i));
    return packed(list, exact::float16);
  }
};

// The last two pass the indices at which the low half, and then the whole, wraps around.
inline constexpr Draws draws[] = {{0, 0}, {1, 13}, {~Bits{0}, 0xFFFFFFD3}, {7, ~Bits{0} - 50}};

inline constexpr Cast to_half{exact::float32, exact::float16, exact::unnamed};

}  // namespace cases
