// What text should parse to, from the C library alone.
#pragma once

#include <cfenv>
#include <cmath>
#include <cstdlib>
#include <locale>
#include <string>

#include "reference/binary16.hpp"

inline double read_double(const std::string& text, int rounding_mode) {
  std::fesetround(rounding_mode);
  const double x = std::strtod(text.c_str(), nullptr);
  std::fesetround(FE_TONEAREST);
  return x;
}

// The text, in strtod's syntax, rounded once. The doubles on either side of it tell on which side of a midpoint it is.
inline reference::Bits nearest_half(const std::string& text) {
  const double inner = read_double(text, FE_TOWARDZERO);
  const reference::Bits below = reference::truncated(inner);
  if (reference::magnitude(below) >= reference::infinity) return below;
  const double midpoint = reference::midpoint_above(reference::magnitude(below));
  if (std::fabs(inner) < midpoint) return below;
  const bool is_tie = std::fabs(inner) == midpoint && read_double(text, FE_UPWARD) == read_double(text, FE_DOWNWARD);
  return static_cast<reference::Bits>(below + (is_tie ? below & 1 : 1));
}

// 1.234,5: the machine may have no such locale installed.
template <class Char = char>
std::locale comma_locale() {
  struct Punctuation : std::numpunct<Char> {
    Char do_decimal_point() const override { return ','; }
    Char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  return {std::locale::classic(), new Punctuation};
}
