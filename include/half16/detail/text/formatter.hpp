// std::format, and the formatter that it shares with {fmt}.
#pragma once

#include <version>
#if defined(__cpp_lib_format)
#include <format>
#endif

#include "shortest.hpp"

namespace h16::detail {

// Whether a valid format specification has neither a type nor a precision.
template <class Iterator>
HALF16_HOST_FUNCTION constexpr bool asks_for_shortest(Iterator first, Iterator last) {
  bool shortest = true;
  for (; first != last; ++first) {
    const auto c = *first;
    const bool is_type = first + 1 == last && c != 'L' && (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
    if (c == '.' || is_type) shortest = false;
    if (c == '<' || c == '>' || c == '^') shortest = true;  // What came before was the fill.
  }
  return shortest;
}

// Leaves the specification and the layout to the library's formatter of floats, and only chooses the digits.
template <class T, class FloatFormatter>
class half_formatter {
 public:
  template <class Context>
  HALF16_HOST_INLINE constexpr auto parse(Context& context) -> decltype(context.begin()) {
    const auto first = context.begin();
    const auto last = floats_.parse(context);
    shortest_ = asks_for_shortest(first, last);
    return last;
  }

  template <class Context>
  HALF16_HOST_INLINE auto format(T x, Context& context) const -> decltype(context.out()) {
    return floats_.format(shortest_ ? with_shortest_text(x) : printed_as<T>(x), context);
  }

 private:
  FloatFormatter floats_;
  bool shortest_ = true;
};

}  // namespace h16::detail

// For each type, since libstdc++ has a constrained one for whatever converts to float.
#if defined(__cpp_lib_format)
#define HALF16_STD_FORMATTER(T)                                                                                       \
  template <class Char>                                                                                               \
  struct std::formatter<T, Char> : h16::detail::half_formatter<T, std::formatter<h16::detail::printed_as<T>, Char>> { \
  };
#else
#define HALF16_STD_FORMATTER(T)
#endif

HALF16_STD_FORMATTER(h16::half16)
HALF16_STD_FORMATTER(h16::bfloat16)
HALF16_STD_FORMATTER(h16::float8_e4m3)
HALF16_STD_FORMATTER(h16::float8_e5m2)
#undef HALF16_STD_FORMATTER
