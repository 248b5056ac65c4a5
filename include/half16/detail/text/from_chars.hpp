// from_chars. This file finds where the parts of a number end, and digits.hpp rounds them.
#pragma once

#include <charconv>
#include <system_error>

#include "../format/digits.hpp"
#include "../number/type.hpp"

namespace h16 {
namespace detail {

// Each skip_ function returns the end of what it matches at `first`, or `first` where nothing does.

HALF16_HOST_FUNCTION constexpr bool is_letter(char c, char lower_case) { return (c | 0x20) == lower_case; }

HALF16_HOST_FUNCTION constexpr const char* skip_word(const char* first, const char* last, const char* lower_case) {
  const char* c = first;
  for (; *lower_case != '\0'; ++lower_case, ++c) {
    if (c == last || !is_letter(*c, *lower_case)) return first;
  }
  return c;
}

HALF16_HOST_FUNCTION constexpr const char* skip_digits(const char* first, const char* last, int base) {
  while (first != last && digit_value(*first) >= 0 && digit_value(*first) < base) ++first;
  return first;
}

HALF16_HOST_FUNCTION constexpr const char* skip_significand(const char* first, const char* last, int base) {
  const char* const point = skip_digits(first, last, base);
  if (point == last || *point != '.') return point;
  const char* const end = skip_digits(point + 1, last, base);
  return end - first > 1 ? end : first;
}

HALF16_HOST_FUNCTION constexpr const char* skip_exponent(const char* first, const char* last, char mark) {
  if (last - first < 2 || !is_letter(*first, mark)) return first;
  const char* const digits = first + (first[1] == '+' || first[1] == '-' ? 2 : 1);
  const char* const end = skip_digits(digits, last, 10);
  return end != digits ? end : first;
}

// The "(...)" that may follow "nan".
HALF16_HOST_FUNCTION constexpr const char* skip_payload(const char* first, const char* last) {
  if (first == last || *first != '(') return first;
  const char* c = first + 1;
  while (c != last && (*c == '_' || digit_value(*c) >= 0 || ((*c | 0x20) >= 'a' && (*c | 0x20) <= 'z'))) ++c;
  return c != last && *c == ')' ? c + 1 : first;
}

template <class Format>
struct parsed {
  const char* end;
  typename Format::bits magnitude;  // Zero or infinity where it is out of range.
  std::errc error;
};

// A number without a sign.
template <class Format>
HALF16_HOST_FUNCTION constexpr parsed<Format> parse_magnitude(const char* first, const char* last,
                                                              std::chars_format format) {
  if (const char* end = skip_word(first, last, "inf"); end != first) {
    return {skip_word(end, last, "inity"), Format::infinity,
            Format::has_infinity ? std::errc{} : std::errc::result_out_of_range};
  }
  if (const char* end = skip_word(first, last, "nan"); end != first) {
    return {skip_payload(end, last), Format::nan, {}};
  }

  const bool hexadecimal = format == std::chars_format::hex;
  const char* const mark = skip_significand(first, last, hexadecimal ? 16 : 10);
  const char* const end =
      format == std::chars_format::fixed ? mark : skip_exponent(mark, last, hexadecimal ? 'p' : 'e');
  if (mark == first || (format == std::chars_format::scientific && end == mark)) {
    return {first, 0, std::errc::invalid_argument};
  }

  const int64 exponent = end == mark ? 0 : read_exponent(mark + 1, end);
  const auto x =
      hexadecimal ? round_hexadecimal<Format>(first, mark, exponent) : round_decimal<Format>(first, mark, exponent);
  const char* nonzero = first;
  while (nonzero != mark && digit_value(*nonzero) <= 0) ++nonzero;
  const bool in_range = x == 0 ? nonzero == mark : x != Format::infinity;
  return {end, x, in_range ? std::errc{} : std::errc::result_out_of_range};
}

}  // namespace detail

// Rounds once from the text, however long. On an error, x keeps its value.
template <class T, detail::only_if<detail::is_narrow<T>> = 0>
HALF16_HOST_FUNCTION constexpr std::from_chars_result from_chars(
    const char* first, const char* last, T& x, std::chars_format format = std::chars_format::general) {
  using Format = detail::format_of<T>;
  const bool negative = first != last && *first == '-';
  const auto number = detail::parse_magnitude<Format>(negative ? first + 1 : first, last, format);
  if (number.error == std::errc{}) x = T::from_bits(negative ? number.magnitude | Format::sign : number.magnitude);
  return {number.error == std::errc::invalid_argument ? first : number.end, number.error};
}

}  // namespace h16
