// The parameters of sum, dot and mean. Reaching one takes a conversion, so a user's own function of the same name is
// preferred where argument-dependent lookup finds both.
#pragma once

#include "../view/ranges.hpp"

namespace h16::detail {

template <class H, class T>
HALF16_HOST_FUNCTION const H* array_of(const T* array) {
  static_assert(is_same<ours<T>, H>,
                "half16: sum, dot and mean take arrays of half16 or __half, or else of bfloat16 or __nv_bfloat16. "
                "h16::convert makes one from another type");
  return reinterpret_cast<const H*>(array);
}

// Our type for elements of a format other than half16's. Their overloads lose to a user's by a pack, as in ranges.hpp.
template <size_t Extra, class T>
using other_format = std::enable_if_t<Extra == 0 && is_half<T> && !is_same<ours<T>, half16>, ours<T>>;

template <class Range>
using element_of = std::remove_const_t<std::remove_pointer_t<decltype(std::data(std::declval<const Range&>()))>>;

// An array of half16, or of another's type with its bits.
struct half_array {
  template <class Pointer, only_if<std::is_convertible_v<const Pointer&, const half16*>> = 0>
  HALF16_HOST_FUNCTION half_array(const Pointer& array) : data(array) {}

  template <class T, only_if<!std::is_convertible_v<const T*, const half16*>> = 0>
  HALF16_HOST_FUNCTION half_array(const T* array) : data(array_of<half16>(array)) {}

  const half16* data;
};

struct array_length {
  HALF16_HOST_FUNCTION array_length(size_t n) : value(n) {}
  HALF16_HOST_FUNCTION operator size_t() const { return value; }

  size_t value;
};

struct half_range {
  template <class Range, only_if<is_range<const Range>> = 0>
  HALF16_HOST_FUNCTION half_range(const Range& range)
      : data(half_array(std::data(range)).data), size(static_cast<size_t>(std::size(range))) {}

  const half16* data;
  size_t size;
};

}  // namespace h16::detail
