// An element of an array whose type is known only by its format: one named by a dtype, or CUDA's float8. It may alias
// the array's real type, and needs neither bfloat16.hpp nor float8.hpp.
#pragma once

#include "storage.hpp"

namespace h16::detail {

template <class Format>
class raw_element;

template <>
inline constexpr bool is_single<raw_element<bfloat16_format>> = true;
template <class Format>
inline constexpr bool is_float8<raw_element<Format>> = Format::width == 8;
template <class Format>
struct family_of<raw_element<Format>> : family<Format, conditional<Format::width == 8, no_type, raw_element<Format>>> {
};

template <class T>
inline constexpr bool is_raw_element = false;
template <class Format>
inline constexpr bool is_raw_element<raw_element<Format>> = true;

template <class Format>
class
#if defined(__GNUC__)
    __attribute__((may_alias))
#endif
    raw_element : public bases::number<raw_element<Format>> {
 public:
  raw_element() = default;
  template <class T>
  HALF16_INLINE constexpr explicit raw_element(T x) : bases::number<raw_element>(x) {}
};

}  // namespace h16::detail
