// h16::scaled_cast: to and from float8 with a scale, as checkpoints store their weights.
#pragma once

#include "cast.hpp"

namespace h16 {
namespace detail {

template <class To, class From>
inline constexpr bool are_scalable = (is_float8<To> && (is_half<From> || is_same<From, float>)) ||
                                     (is_float8<From> && (is_half<To> || is_same<To, float>));

// The product or the quotient of two floats, as the bits of a double. The product is exact. The quotient has 39 bits or
// more, and an inexact one is further than that from any midpoint of a float8.
template <bool Divides>
HALF16_FUNCTION constexpr uint64 scaled_exactly(uint32 x, uint32 scale) {
  const decoded<binary64> a(widen<binary64, binary32>(x));
  const decoded<binary64> b(widen<binary64, binary32>(scale));
  const bool negative = a.negative != b.negative;
  const uint64 sign = negative ? binary64::sign : 0;
  // The usual scale of a tensor of zeros is 0, so a zero over a zero stays one.
  const bool is_huge = a.magnitude == binary64::infinity ||
                       (Divides ? b.magnitude == 0 && a.magnitude != 0 : b.magnitude == binary64::infinity);
  const bool vanishes = a.magnitude == 0 || b.magnitude == (Divides ? binary64::infinity : 0);
  if (a.magnitude > binary64::infinity || b.magnitude > binary64::infinity || (is_huge && vanishes)) {
    return sign | binary64::nan;
  }
  if (is_huge || vanishes) return is_huge ? sign | binary64::infinity : sign;
  const uint64 first = a.significand >> (binary64::fraction_bits - binary32::fraction_bits);
  const uint64 second = b.significand >> (binary64::fraction_bits - binary32::fraction_bits);
  if (Divides) return round_scaled<binary64>(negative, (first << 40) / second, a.exponent - b.exponent - 40);
  return round_scaled<binary64>(negative, first * second, a.exponent + b.exponent - 2 * binary32::fraction_bits);
}

}  // namespace detail

namespace casts {

// To a float8 it is x / scale, which saturates. From one it is x * scale. Either is rounded once, to nearest even.
// A zero with a scale of 0 gives a zero.
template <class To, class From>
HALF16_FUNCTION constexpr To scaled_cast(From x, float scale) {
  static_assert(detail::are_scalable<To, From>,
                "half16: a scaled conversion has a float8 on one side, and float, half16 or bfloat16 on the other");
  if constexpr (detail::are_scalable<To, From>) {
    using format = detail::format_of<To>;
    const auto exact =
        detail::scaled_exactly<detail::is_float8<To>>(detail::bits_of(cast<float>(x)), detail::bits_of(scale));
    if constexpr (detail::is_float8<To>) {
      return casts::saturate_cast<To>(detail::bit_cast<double>(exact));
    } else {
      return detail::bit_cast<To>(detail::narrow<format, detail::binary64>(exact));
    }
  }
}

}  // namespace casts
}  // namespace h16
