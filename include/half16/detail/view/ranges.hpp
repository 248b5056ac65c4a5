// Contiguous ranges as arguments: vectors, arrays and spans.
//
// Argument-dependent lookup finds our overloads beside a user's own of the same name. To lose to those, ours take their
// inputs as const and end in a pack that is always empty.
#pragma once

#include <array>
#include <type_traits>
#include <utility>

#include "../number/type.hpp"
#include "status.hpp"

namespace h16::detail {

template <class T, class = void>
inline constexpr bool is_range = false;
template <class T>
inline constexpr bool
    is_range<T, decltype(void(std::size(std::declval<T&>())),
                         std::enable_if_t<std::is_pointer_v<decltype(std::data(std::declval<T&>()))>>())> = true;

// `template <class... Empty, if_ranges<sizeof...(Empty), In, Out> = 0>`
template <size_t Extra, class... T>
using if_ranges = std::enable_if_t<Extra == 0 && (is_range<T> && ...), int>;

// What is no range passes through, and suits any size.
template <class T>
HALF16_HOST_FUNCTION constexpr auto start_of(T& x) {
  if constexpr (is_range<T>) {
    return std::data(x);
  } else {
    return x;
  }
}
template <class T>
HALF16_HOST_FUNCTION constexpr bool has_size([[maybe_unused]] const T& x, [[maybe_unused]] size_t n) {
  static_assert(!std::is_pointer_v<T>, "half16: a pointer has no size. Pass ranges alone, or pointers and a length");
  if constexpr (is_range<const T>) {
    return static_cast<size_t>(std::size(x)) == n;
  } else {
    return true;
  }
}

// nullptr, and any object that converts to a pointer, stands for an array of half16.
template <class Out>
HALF16_HOST_FUNCTION auto as_output(Out& out) {
  if constexpr (std::is_convertible_v<Out&, half16*>) {
    return static_cast<half16*>(out);
  } else {
    return out;
  }
}

// Calls work(n, out, in...) on their pointers, if they all have the size n.
template <class Work, class Out, class... In>
HALF16_HOST_FUNCTION status on_ranges(Work work, Out& out, const In&... in) {
  const auto n = static_cast<size_t>(std::size(out));
  if (!(has_size(in, n) && ...)) return status::size_mismatch;
  if constexpr (std::is_void_v<decltype(work(n, std::data(out), start_of(in)...))>) {
    work(n, std::data(out), start_of(in)...);
    return status::ok;
  } else {
    return work(n, std::data(out), start_of(in)...);
  }
}

}  // namespace h16::detail
