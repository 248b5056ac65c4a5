// Bit casts of the tests' own, so that no reference borrows the library's.
#pragma once

#include <cstdint>
#include <type_traits>

namespace support {

template <class To, class From>
constexpr To bit_cast(const From& x) {
  return __builtin_bit_cast(To, x);
}

// Of a float or a double.
template <class T>
constexpr auto bits_of(T x) {
  return support::bit_cast<std::conditional_t<sizeof x == 8, std::uint64_t, std::uint32_t>>(x);
}

}  // namespace support
