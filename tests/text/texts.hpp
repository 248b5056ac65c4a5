// Texts to parse, and to_chars as a string.
#pragma once

#include <array>
#include <charconv>
#include <string>

#include "reference/binary16.hpp"

inline constexpr std::array all_formats = {std::chars_format::general, std::chars_format::fixed,
                                           std::chars_format::scientific, std::chars_format::hex};
// Those that keep trailing zeros, which around_midpoint needs.
inline constexpr std::array padded_formats = {std::chars_format::fixed, std::chars_format::scientific,
                                              std::chars_format::hex};

// Calls whichever to_chars belongs to T.
template <class T, class... Options>
std::string printed(T x, Options... options) {
  using std::to_chars;
  std::array<char, 64> text{};
  const auto [end, error] = to_chars(text.data(), text.data() + text.size(), x, options...);
  return error == std::errc{} ? std::string(text.data(), end) : "(too long)";
}

// A midpoint, and texts so near it that no double or long double tells them from it.
struct Neighbourhood {
  std::string below, midpoint, above;
};

inline Neighbourhood around_midpoint(reference::Bits lower, std::chars_format format) {
  const bool hexadecimal = format == std::chars_format::hex;
  const std::string midpoint = printed(reference::midpoint_above(lower), format, 50);
  const std::size_t digits = std::min(midpoint.find(hexadecimal ? 'p' : 'e'), midpoint.size());
  Neighbourhood texts{midpoint, midpoint, midpoint};
  texts.above[digits - 1] = '1';
  std::size_t i = digits - 1;
  for (; midpoint[i] == '0' || midpoint[i] == '.'; --i) {
    if (midpoint[i] == '0') texts.below[i] = hexadecimal ? 'f' : '9';
  }
  texts.below[i] = midpoint[i] == 'a' ? '9' : static_cast<char>(midpoint[i] - 1);
  return texts;
}
