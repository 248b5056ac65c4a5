// Inputs for stochastic rounding that sit right at its threshold.
#pragma once

#include <cmath>

#include "cast/cases.hpp"
#include "half16/half16.hpp"
#include "support/bits.hpp"

namespace cases {

struct Draws {
  std::uint64_t seed, first_index;

  std::uint32_t at(std::size_t i) const { return h16::stochastic_bits(seed, first_index + i); }

  // The usual floats, and between them those whose dropped fraction is just below, at or above their own random word.
  std::vector<Bits> inputs(std::size_t to, std::size_t n) const {
    const Bits normal = types[to].hidden_bit();
    const Bits binades = types[to].infinity() / normal - 2;
    std::vector<Bits> list = spread(exact::float32, n);
    for (std::size_t i = 0; i < n; i += 2) {
      const double whole = i % 4 == 0 ? 0 : static_cast<double>(i % (2 * normal));
      const int power =
          types[to].least_power() + (whole < static_cast<double>(normal) ? 0 : static_cast<int>(i % binades));
      const auto x = static_cast<float>(std::ldexp(whole + at(i) * 0x1p-32, power));
      list[i] = (support::bit_cast<std::uint32_t>(i % 5 == 0 ? -x : x) + i % 3 - 1) & 0xFFFFFFFF;
    }
    return list;
  }

  Bytes expected(std::size_t to, std::vector<Bits> list) const {
    for (std::size_t i = 0; i < list.size(); ++i) list[i] = exact::round_stochastic(types[to], list[i], at(i));
    return packed(list, to);
  }
};

// The last two pass the indices at which the low half, and then the whole, wraps around.
inline constexpr Draws draws[] = {{0, 0}, {1, 13}, {~Bits{0}, 0xFFFFFFD3}, {7, ~Bits{0} - 50}};

inline constexpr Cast narrowings[] = {{exact::float32, exact::float16, exact::unnamed},
                                      {exact::float32, exact::bfloat16, exact::unnamed},
                                      {exact::float32, exact::e4m3, exact::unnamed},
                                      {exact::float32, exact::e5m2, exact::unnamed}};

}  // namespace cases
