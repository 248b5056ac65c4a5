// std::hash. The two zeros are equal, so they hash alike.
#pragma once

#include <functional>

#include "../number/type.hpp"

namespace h16::detail {

// Were it a member, nvcc would warn that it ignores its ABI tag.
template <class H>
HALF16_HOST_FUNCTION uint32 hash_key(H x) {
  return x.bits() == format_of<H>::sign ? 0U : x.bits();
}

template <class T>
struct bits_hash {
  HALF16_HOST_FUNCTION std::size_t operator()(T x) const noexcept {
    if constexpr (is_pair<T>) {
      return std::hash<uint32>{}(hash_key(x.lo()) | hash_key(x.hi()) << format_of<T>::width);
    } else {
      return std::hash<uint32>{}(hash_key(x));
    }
  }
};

}  // namespace h16::detail

template <>
struct std::hash<h16::half16> : h16::detail::bits_hash<h16::half16> {};
template <>
struct std::hash<h16::half16x2> : h16::detail::bits_hash<h16::half16x2> {};
template <>
struct std::hash<h16::bfloat16> : h16::detail::bits_hash<h16::bfloat16> {};
template <>
struct std::hash<h16::bfloat16x2> : h16::detail::bits_hash<h16::bfloat16x2> {};
template <>
struct std::hash<h16::float8_e4m3> : h16::detail::bits_hash<h16::float8_e4m3> {};
template <>
struct std::hash<h16::float8_e5m2> : h16::detail::bits_hash<h16::float8_e5m2> {};
