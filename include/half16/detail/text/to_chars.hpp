// to_chars and to_string. The standard library lays out a float that has the right digits.
#pragma once

#include <charconv>
#include <string>

#include "shortest.hpp"

namespace h16 {

// The shortest text that from_chars reads back as x.
HALF16_HOST_FUNCTION std::to_chars_result to_chars(char* first, char* last, half16 x) {
  return std::to_chars(first, last, detail::with_shortest_fraction(x));
}

// The shortest such text in one format.
HALF16_HOST_FUNCTION std::to_chars_result to_chars(char* first, char* last, half16 x, std::chars_format format) {
  const float shown = format == std::chars_format::hex          ? float{x}
                      : format == std::chars_format::scientific ? detail::with_shortest_digits(x)
                                                                : detail::with_shortest_fraction(x);
  return std::to_chars(first, last, shown, format);
}

// The exact value, rounded to a precision as printf does it.
HALF16_HOST_FUNCTION std::to_chars_result to_chars(char* first, char* last, half16 x, std::chars_format format,
                                                   int precision) {
  return std::to_chars(first, last, float{x}, format, precision);
}

HALF16_HOST_FUNCTION std::string to_string(half16 x) {
  char text[sizeof "-0.00010014"];
  return {text, to_chars(text, text + sizeof text, x).ptr};
}

}  // namespace h16
