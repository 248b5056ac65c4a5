// Between float lanes and the bytes of a float8, whatever the dynamic mode, and whether or not subnormals are flushed.
#pragma once

#include "integers.hpp"

namespace h16::detail {

// A float8's bits lie in a float's once they are shifted up and the exponent is given float's bias.
template <class Format>
struct float8_in_float {
  static constexpr int shift = binary32::fraction_bits - Format::fraction_bits;
  static constexpr uint32 rebias = binary32::power_of_two(-Format::bias);
  static constexpr uint32 least_normal = binary32::power_of_two(Format::min_exponent);
  static constexpr uint32 overflow = (uint32{Format::infinity} << shift) + rebias;
};

template <class Format, class F>
HALF16_INLINE F from_float8(const F& bytes) {
  using layout = float8_in_float<Format>;
  using integers = integer_lanes<F>;
  const F top = bytes.template shifted_left<24>();
  const F plain = add_bits(magnitude(top).template shifted_right<24 - layout::shift>(), integers::each(layout::rebias));
  const F special = Format::has_infinity ? plain | F::infinity() : F::nan();
  const F size = F::select(plain < F::from_bits(layout::overflow), plain, special);
  // A subnormal has been given a leading bit and half its scale. Undoing that makes any other number larger.
  const F subnormal = fma(size, 2, F::from_bits(binary32::sign | layout::least_normal));
  return magnitude(min(subnormal, size)) | sign_of(top);
}

// Rounds to nearest.
template <class Format, class F>
HALF16_INLINE F to_float8(const F& x) {
  using layout = float8_in_float<Format>;
  using integers = integer_lanes<F>;
  const F size = integers::least(magnitude(x), integers::each(layout::overflow));
  const F binade = integers::greatest(size & F::infinity(), integers::each(layout::least_normal));
  const F scale = subtract_bits(integers::each(binary32::one + binary32::power_of_two(Format::fraction_bits)), binade);
  const F count = integers::truncate_in_range(integers::template round<rounding::nearest_even>(size * scale));
  F code = add_bits(
      count, subtract_bits(binade, integers::each(layout::least_normal)).template shifted_right<layout::shift>());
  if constexpr (Format::has_infinity) code = F::select(x == x, code, integers::each(Format::nan));
  return code | sign_of(x).template shifted_right<24>();
}

// Whether scaled_to_odd is right for a scale. Its remainders are then normal floats wherever they matter.
HALF16_FUNCTION bool is_moderate_scale(float scale) {
  const uint32 size = bit_cast<uint32>(scale) & binary32::magnitude;
  return size >= binary32::power_of_two(-60) && size <= binary32::power_of_two(60);
}

// x / scale or x * scale, with its last bit set if it is inexact, so that only a rounding to fewer bits counts.
template <bool Divides, class F>
HALF16_INLINE F scaled_to_odd(const F& x, const F& scale) {
  const F a = magnitude(x);
  const F b = magnitude(scale);
  const F size = Divides ? a / b : a * b;
  const F shortfall = Divides ? fnma(size, b, a) : fma(a, b, -size);
  const F last_bit = integer_lanes<F>::where_nonzero(shortfall, F::from_bits(1));
  return F::select(shortfall < 0, subtract_bits(size, last_bit), size) | last_bit | sign_of(x ^ scale);
}

}  // namespace h16::detail
