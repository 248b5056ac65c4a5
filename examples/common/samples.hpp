// Inputs for the demo and the benchmarks, and the comparison of their results.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <string_view>
#include <vector>

#include <half16/half16.hpp>

namespace samples {

using Values = std::vector<h16::half16>;

enum class Domain : std::uint8_t { all, positive, above_minus_one, above_one, within_one, zero_to_one };

// The domain of a function's first argument.
inline Domain domain_of(std::string_view function) {
  const auto is_among = [function](std::initializer_list<std::string_view> names) {
    return std::find(names.begin(), names.end(), function) != names.end();
  };
  if (is_among({"sqrt", "rsqrt", "log", "log2", "log10", "pow"})) return Domain::positive;
  if (is_among({"log1p", "log2p1", "log10p1"})) return Domain::above_minus_one;
  if (is_among({"acosh"})) return Domain::above_one;
  if (is_among({"asin", "acos", "asinpi", "acospi", "atanh", "erfinv"})) return Domain::within_one;
  if (is_among({"logit"})) return Domain::zero_to_one;
  return Domain::all;
}

// Reflects x at the ends of the domain until it is inside.
inline float fold(float x, Domain domain) {
  switch (domain) {
    case Domain::all:
      break;
    case Domain::positive:
      return std::fabs(x);
    case Domain::above_minus_one:
      return std::fabs(x + 1) - 1;
    case Domain::above_one:
      return std::fabs(x - 1) + 1;
    case Domain::within_one:
      return std::fabs(std::remainder(x + 1, 4.0F)) - 1;
    case Domain::zero_to_one:
      return std::fabs(std::remainder(x, 2.0F));
  }
  return x;
}

// normal(0, 2), folded into the domain. It repeats after 2^20 values, which is beyond any branch predictor's memory.
inline Values normal(Domain domain, std::size_t n, unsigned seed = 0) {
  constexpr std::size_t period = 1 << 20;
  std::mt19937 engine(seed);
  std::normal_distribution<float> distribution(0, 2);
  Values values(n);
  for (std::size_t i = 0; i < n; ++i) {
    values[i] = i < period ? h16::half16(fold(distribution(engine), domain)) : values[i - period];
  }
  return values;
}

// All 65,536 bit patterns, in order.
inline Values every_value() {
  Values values(1 << 16);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = h16::half16::from_bits(static_cast<std::uint16_t>(i));
  }
  return values;
}

// Any NaN matches any other; the two zeros differ.
inline std::size_t count_differences(const Values& a, const Values& b) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    count += a[i].bits() != b[i].bits() && !(h16::isnan(a[i]) && h16::isnan(b[i])) ? 1 : 0;
  }
  return count;
}

}  // namespace samples
