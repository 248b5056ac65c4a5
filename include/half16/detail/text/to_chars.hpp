// to_chars and to_string. The standard library lays out a float that has the right digits.
#pragma once

#include <charconv>
#include <string>

#include "shortest.hpp"

namespace h16 {
namespace detail {

template <class T>
HALF16_HOST_FUNCTION printed_as<T> shortest_in(std::chars_format format, T x) {
  if (format == std::chars_format::hex || (format == std::chars_format::fixed && has_no_fraction(x))) {
    return printed_as<T>(x);
  }
  // The general format has no exponent below a million, so the exact value is then as short as any.
  const printed_as<T> shortest = with_shortest_digits(x);
  const bool is_written_out = format == std::chars_format::general && shortest > -1'000'000 && shortest < 1'000'000;
  return is_written_out && has_no_fraction(x) ? printed_as<T>(x) : shortest;
}

}  // namespace detail

// The shortest text that from_chars reads back as x.
template <class T, detail::only_if<detail::has_text<T>> = 0>
HALF16_HOST_FUNCTION std::to_chars_result to_chars(char* first, char* last, T x) {
  return std::to_chars(first, last, detail::with_shortest_text(x));
}

// The shortest such text in one format.
template <class T, detail::only_if<detail::has_text<T>> = 0>
HALF16_HOST_FUNCTION std::to_chars_result to_chars(char* first, char* last, T x, std::chars_format format) {
  return std::to_chars(first, last, detail::shortest_in(format, x), format);
}

// The exact value, rounded to a precision as printf does it.
template <class T, detail::only_if<detail::has_text<T>> = 0>
HALF16_HOST_FUNCTION std::to_chars_result to_chars(char* first, char* last, T x, std::chars_format format,
                                                   int precision) {
  return std::to_chars(first, last, detail::printed_as<T>(x), format, precision);
}

template <class T, detail::only_if<detail::has_text<T>> = 0>
HALF16_HOST_FUNCTION std::string to_string(T x) {
  char text[sizeof "-1.23456789e-38"];  // As long as a float's can be.
  return {text, h16::to_chars(text, text + sizeof text, x).ptr};
}

// These take what converts to a half16, such as a reference of Thrust's.
HALF16_HOST_FUNCTION std::to_chars_result to_chars(char* first, char* last, half16 x) {
  return h16::to_chars<half16>(first, last, x);
}
HALF16_HOST_FUNCTION std::to_chars_result to_chars(char* first, char* last, half16 x, std::chars_format format) {
  return h16::to_chars<half16>(first, last, x, format);
}
HALF16_HOST_FUNCTION std::to_chars_result to_chars(char* first, char* last, half16 x, std::chars_format format,
                                                   int precision) {
  return h16::to_chars<half16>(first, last, x, format, precision);
}
HALF16_HOST_FUNCTION std::string to_string(half16 x) { return h16::to_string<half16>(x); }

}  // namespace h16
