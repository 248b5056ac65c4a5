// Casts over SIMD lanes, with the scalar casts' results in every mode, whether or not subnormals are flushed.
#pragma once

#include "integers.hpp"

namespace h16::detail {

// Makes a subnormal normal, so that DAZ leaves it nonzero. It stays far below any half16 or float8.
template <class F>
HALF16_INLINE F lifted(const F& x) {
  F size = magnitude(x);
  F unless_zero = add_bits(size, F::from_bits(binary32::fraction)) & F::from_bits(binary32::least_normal);
  return F::select(size < 0x1p-126F, x | unless_zero, x);
}

template <class F>
HALF16_INLINE F rounded_to_whole(const F& x, rounding mode) {
  using integers = integer_lanes<F>;
  if (mode == rounding::toward_zero) return integers::template round<rounding::toward_zero>(x);
  if (mode == rounding::upward) return integers::template round<rounding::upward>(x);
  if (mode == rounding::downward) return integers::template round<rounding::downward>(x);
  if (mode == rounding::nearest_away) return integers::template round<rounding::nearest_away>(x);
  return integers::template round<rounding::nearest_even>(x);
}

// The values at which a format's spacing stops changing, and its largest finite one.
template <class Format>
struct format_range {
  static_assert(Format::min_exponent > binary32::min_exponent, "these casts scale by powers that float must hold");
  static constexpr float least_normal = bit_cast<float>(binary32::power_of_two(Format::min_exponent));
  static constexpr float beyond = bit_cast<float>(binary32::power_of_two(Format::max_exponent + 1));
  static constexpr float epsilon = bit_cast<float>(binary32::power_of_two(-Format::fraction_bits));
  static constexpr float largest = bit_cast<float>(widen<binary32, Format>(Format::largest));
};

// x as a multiple of the format's ulp at its size. Both scalings are exact, and keep a NaN's payload.
template <class Format, class F>
struct in_ulps {
  using range = format_range<Format>;

  HALF16_INLINE explicit in_ulps(const F& x)
      : ulp(min(max(x & F::infinity(), range::least_normal), range::beyond) * range::epsilon),
        count(x * subtract_bits(F::from_bits(2 * binary32::one), ulp)) {}

  F ulp;
  F count;
};

// A float that narrows to the format without rounding, or to infinity.
template <class Format, class F>
HALF16_INLINE F rounded_to_format(const F& x, rounding mode, Format) {
  using range = format_range<Format>;
  F limited = max(min(lifted(x), truncates(mode, false) ? range::largest : range::beyond),
                  truncates(mode, true) ? -range::largest : -range::beyond);
  in_ulps<Format, F> size(limited);
  return F::select(magnitude(x) < F::infinity(), rounded_to_whole(size.count, mode) * size.ulp, x);
}

// The same, by round_stochastic's rule. The random word is compared in two halves, each exact as a float.
template <class Format, class F>
HALF16_INLINE F rounded_at_random(const F& x, const F& random, Format) {
  using integers = integer_lanes<F>;
  in_ulps<Format, F> size(min(lifted(magnitude(x)), format_range<Format>::beyond));
  F whole = integers::template round<rounding::toward_zero>(size.count);
  F margin = (size.count - whole) * 0x1p16F - integers::to_float(random.template shifted_right<16>());
  F rest = integers::to_float(random & F::from_bits(0xFFFF)) * 0x1p-16F;
  return F::select(rest < margin, whole + 1, whole) * size.ulp | sign_of(x);
}

// For bfloat16 both are a carry out of the low half of a float's bits.
template <class F>
HALF16_INLINE F top_half_after(const F& x, const F& push) {
  return F::select(x == x, add_bits(x, push) & F::from_bits(0xFFFF0000), x);
}
template <class F>
HALF16_INLINE F rounded_to_format(const F& x, rounding mode, bfloat16_format) {
  using integers = integer_lanes<F>;
  if (mode == rounding::nearest_even) return x;
  const int outward = mode == rounding::nearest_away ? 0x8000 : 0xFFFF;
  return top_half_after(x, F::select((F(1) | sign_of(x)) < 0, integers::each(truncates(mode, true) ? 0 : outward),
                                     integers::each(truncates(mode, false) ? 0 : outward)));
}
template <class F>
HALF16_INLINE F rounded_at_random(const F& x, const F& random, bfloat16_format) {
  return top_half_after(x, random.template shifted_right<16>() ^ F::from_bits(0xFFFF));
}

// x, or the format's largest value where x is beyond it.
template <class Format, class F>
HALF16_INLINE F within_range_of(const F& x) {
  if constexpr (Format::min_exponent > binary32::min_exponent) {
    return max(min(x, format_range<Format>::largest), -format_range<Format>::largest);
  } else {
    // DAZ makes a minimum flush subnormals.
    const F largest = F::from_bits(uint32{Format::largest} << (binary32::width - Format::width));
    return F::select(magnitude(x) > largest, largest | sign_of(x), x);
  }
}

// Moves the nearest float to its neighbour where the mode asks. Without its low 8 bits, n is exact as a float, which
// makes the error exact too.
template <class F>
HALF16_INLINE F integer_to_float(const F& n, rounding mode) {
  using integers = integer_lanes<F>;
  F nearest = integers::to_float(n);
  if (mode == rounding::nearest_even) return nearest;
  F low = n & F::from_bits(0xFF);
  F shortfall = ((integers::to_float(n ^ low) - nearest) + integers::to_float(low)) ^ sign_of(nearest);
  F larger = add_bits(nearest, F::from_bits(1));
  if (mode == rounding::nearest_away) {
    return F::select((shortfall > 0) & (shortfall + shortfall == magnitude(larger - nearest)), larger, nearest);
  }
  F inner = F::select(shortfall < 0, subtract_bits(nearest, F::from_bits(1)), nearest);
  F outer = F::select(shortfall > 0, larger, nearest);
  return F::select(nearest < 0, truncates(mode, true) ? inner : outer, truncates(mode, false) ? inner : outer);
}

// 1 in each lane that has any bit set.
template <class F>
HALF16_INLINE F is_nonzero(const F& bits) {
  return (bits | subtract_bits(F(), bits)).template shifted_right<31>();
}

}  // namespace h16::detail
