// Between real numbers and the integers q that stand for (q - zero_point) * scale.
//
// Each direction has an exact form on bits, which takes anything, and a form over lanes for the usual arguments.
#pragma once

#include "../number/cast.hpp"
#include "../simd/integers.hpp"
#include "../simd/single_lane.hpp"
#include "fixed_point.hpp"

namespace h16 {
namespace detail {

HALF16_INLINE constexpr uint32 scale_bits(float scale) { return opaque(bit_cast<uint32>(scale)); }

// Positive and finite.
HALF16_INLINE constexpr bool is_scale(uint32 bits) { return bits - 1 < binary32::infinity - 1; }

// From 2^-124 up, a subnormal input gives a quotient below 1/4, so flushing changes no nearest integer.
HALF16_INLINE constexpr bool is_usual_scale(uint32 bits) {
  return bits >= 3 * binary32::least_normal && bits < binary32::infinity;
}

// To round to a format that reaches so low, a product's error must not be subnormal either.
template <class R>
HALF16_INLINE constexpr bool is_usual_scale_for(uint32 bits) {
  return is_usual_scale(bits) && (!has_range_of_float<format_of<R>> || bits >= binary32::power_of_two(-103));
}

HALF16_INLINE constexpr bool is_nearest(rounding mode) {
  return mode == rounding::nearest_even || mode == rounding::nearest_away;
}

template <class Q>
HALF16_INLINE constexpr bool holds(int n) {
  return n >= int{lowest<Q>} && n <= int{highest<Q>};
}

// IEEE division by a scale.
HALF16_FUNCTION constexpr uint32 float_quotient(uint32 x, uint32 scale) {
  const decoded<binary32> dividend(x);
  const decoded<binary32> divisor(scale);
  if (dividend.magnitude == 0 || dividend.magnitude >= binary32::infinity) return x;
  const int room = 61 - top_bit(dividend.significand);
  const uint64 wide = uint64{dividend.significand} << room;
  const uint64 digits = wide / divisor.significand * 2 + uint64{wide % divisor.significand != 0};
  return round_scaled<binary32>(dividend.negative, digits, dividend.exponent - divisor.exponent - room - 1);
}

template <class Q>
HALF16_NOINLINE HALF16_PER_FLAGS HALF16_HOST_DEVICE constexpr Q quantize_exactly(uint32 x, uint32 scale, int zero_point,
                                                                                 rounding mode) {
  const int64 steps = is_scale(scale) ? to_integer<int64, binary32>(float_quotient(x, scale), mode) : 0;
  constexpr int64 beyond_any_zero_point = int64{1} << 32;
  return saturated<Q>(clamped(steps, -beyond_any_zero_point, beyond_any_zero_point) + zero_point);
}

// The quantized value as an int32, which only needs saturating. For a usual scale. The bits of tie_bit are 1
// to round ties away, and 0 to round them to even.
template <class F>
HALF16_INLINE F quantize_lanes(const F& x, const F& scale, const F& zero_point, const F& tie_bit) {
  F quotient = max(x / scale, -0x1p20F);
  // A tie's last bit is 0, so setting it moves ties off the midpoint and no other value across one.
  F nudged = quotient | tie_bit;
  // This catches NaN, and the zeros that the nudge made subnormal, which some CPUs are slow to add.
  F number = integer_lanes<F>::where_nonzero(quotient, nudged);
  // Near this sum floats are whole numbers and count as their bits do. Above it their bits only grow.
  F origin = 0x1.8p23F;
  return subtract_bits(number + origin, subtract_bits(origin, zero_point));
}

template <class R>
HALF16_NOINLINE HALF16_PER_FLAGS HALF16_HOST_DEVICE constexpr R dequantize_exactly(int64 steps, uint32 scale) {
  using format = format_of<R>;
  const decoded<binary32> d(scale);
  const uint64 size = uint64(steps < 0 ? -steps : steps) * d.significand;
  const bool is_zero = (scale & binary32::magnitude) == 0;  // the usual scale of a tensor of zeros
  const auto bits = is_scale(scale) || is_zero
                        ? round_scaled<format>(steps < 0, size, d.exponent - binary32::fraction_bits)
                        : format::nan;
  if constexpr (is_single<R>) {
    return R::from_bits(bits);
  } else {
    return bit_cast<R>(bits);
  }
}

// A float that rounds to R as steps * scale does. For a usual scale.
template <class R, class F>
HALF16_INLINE F dequantize_lanes(const F& steps, const F& scale) {
  F product = steps * scale;
  if constexpr (is_same<R, float>) {
    return product;
  } else {
    // Rounding to odd leaves the rounding to R as the only one that counts.
    F error = fma(steps, scale, -product);
    F truncated = subtract_bits(product, (error ^ product).template shifted_right<31>());
    return F::select(error == 0, product, truncated | F::from_bits(1));
  }
}

}  // namespace detail

namespace quant {

// The float quotient x / scale, rounded to an integer, plus the zero point, clamped to Q. The quotient counts as 0 if
// x is NaN, or if the scale is zero, negative or not finite.
template <class Q>
HALF16_FUNCTION constexpr Q quantize(float x, float scale, int zero_point, rounding mode = rounding::nearest_away) {
  using namespace detail;
  if constexpr (quantized_type<Q>::is_valid) {
#if HALF16_DEVICE
    if (!at_compile_time() && is_usual_scale(scale_bits(scale)) && is_nearest(mode) && holds<Q>(zero_point)) {
      const auto n = quantize_lanes<usual_lane>(x, scale, usual_lane::from_bits(uint32(zero_point)),
                                                usual_lane::from_bits(mode == rounding::nearest_away));
      return Q(clamped<int>(int(n.part[0]), lowest<Q>, highest<Q>));
    }
#endif
    return quantize_exactly<Q>(opaque(bit_cast<uint32>(x)), scale_bits(scale), zero_point, rounding_or_nearest(mode));
  } else {
    return Q{};
  }
}

// (q - zero_point) * scale, rounded once. NaN if the scale is negative or not finite.
template <class R = half16>
HALF16_FUNCTION constexpr R dequantize(int q, float scale, int zero_point) {
  using namespace detail;
  static_assert(is_single<R> || is_one_of<R, float, double>,
                "half16: dequantize gives half16, bfloat16, float or double");
#if HALF16_DEVICE
  if constexpr (!is_same<R, double>) {
    if (!at_compile_time() && is_usual_scale_for<R>(scale_bits(scale)) && holds<short>(q) && holds<short>(zero_point)) {
      return R(bit_cast<float>(dequantize_lanes<R, usual_lane>(float(q - zero_point), scale).part[0]));
    }
  }
#endif
  return dequantize_exactly<R>(int64{q} - zero_point, scale_bits(scale));
}

}  // namespace quant
}  // namespace h16
