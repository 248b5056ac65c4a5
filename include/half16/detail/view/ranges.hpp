// Contiguous ranges as arguments: vectors, arrays and spans.
#pragma once

#include <array>
#include <type_traits>
#include <utility>

#include "../number/type.hpp"
#include "status.hpp"

namespace h16 {
template <class T>
class tensor_view;
}

namespace h16::detail {

// A tensor_view has data() and size(), but its elements need not be contiguous.
template <class T>
std::true_type derives_from_tensor_view(const tensor_view<T>*);
std::false_type derives_from_tensor_view(...);
template <class T>
inline constexpr bool is_tensor_view =
    decltype(detail::derives_from_tensor_view(std::declval<std::remove_reference_t<T>*>()))::value;

template <class T, class = void>
inline constexpr bool is_range = false;
template <class T>
inline constexpr bool
    is_range<T, decltype(void(std::size(std::declval<T&>())),
                         std::enable_if_t<std::is_pointer_v<decltype(std::data(std::declval<T&>()))>>())> =
        !is_tensor_view<T>;

template <class... T>
using if_ranges = std::enable_if_t<(is_range<T> && ...), int>;

template <class Range, if_ranges<const Range> = 0>
using element_of = std::remove_const_t<std::remove_pointer_t<decltype(std::data(std::declval<const Range&>()))>>;

template <class Range>
HALF16_HOST_INLINE constexpr size_t size_of(const Range& range) {
  return static_cast<size_t>(std::size(range));
}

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
    return size_of(x) == n;
  } else {
    return true;
  }
}

}  // namespace h16::detail
