// How an output of a row is rounded. Each stage gives a bracket that holds the exact value, and where both ends round
// alike, that is the result. The first stage is in float and the second in double. The last searches the bracket.
//
// The bounds in this folder count roundings. Each is a relative error of at most 2^-24 in float and 2^-53 in double,
// and in double a fused operation counts as two, since some lanes have no FMA. Subnormal floats are never flushed.
#pragma once

#include "../format/long_float.hpp"
#include "../simd/single_lane.hpp"

namespace h16::detail {

#if defined(HALF16_ROW_STAGE_PROBE) && !HALF16_DEVICE
bool on_row_stage(int stage);  // A test defines it, to count the outputs of a stage, or to leave out the last.
#else
HALF16_INLINE constexpr bool on_row_stage(int /*stage*/) { return true; }
#endif

// Made from bits, since -fsingle-precision-constant makes a float of a literal.
HALF16_INLINE constexpr double two_to(int exponent) { return bit_cast<double>(binary64::power_of_two(exponent)); }

inline constexpr float float_rounding = 0x1p-24F;
inline constexpr double double_rounding = 0x1p-53F;

// What a row works out once is done in one lane too, where no compiler flag can reorder it.
template <class Word>
HALF16_INLINE uint64 first_lane_of(const Word& word) {
  if constexpr (is_integer<Word>) {
    return word;
  } else {
    return word[0];
  }
}
HALF16_INLINE uint64 bits_of(const wide_lane& x) { return first_lane_of(x.part[0]); }
HALF16_INLINE double value_of(const wide_lane& x) { return bit_cast<double>(bits_of(x)); }
HALF16_INLINE bool holds(const wide_lane::mask& condition) { return first_lane_of(condition.part[0]) != 0; }

HALF16_INLINE float nearest_float(double x) {
#if HALF16_DEVICE
  float r = 0;
  asm("cvt.rn.f32.f64 %0, %1;" : "=f"(r) : "d"(x));  // --use_fast_math would flush a cast.
  return r;
#else
  return bit_cast<float>(opaque(bit_cast<uint32>(static_cast<float>(x))));  // -ffast-math may undo a plain cast.
#endif
}

template <class F>
struct bracket {
  F low;
  F high;
};

// The first stage's ends, made ready to narrow. For bfloat16 that is to cut off the low half, so they get half a unit
// here. A tie then goes away from zero, which does no harm, as the exact value lies strictly between the ends.
template <class Format, class F>
HALF16_INLINE F ready_to_narrow(const F& end, int steps_out = 0) {
  if constexpr (has_range_of_float<Format>) {
    F kept = end;
    // A GPU's NaN has all bits set, and would carry into the sign.
    if constexpr (F::target::width == 1) kept = F::select(end == end, end, F::nan());
    return add_bits(kept, F::from_bits(uint32(0x8000 + steps_out)));
  } else {
    return end;
  }
}

// For a y that is off by under four roundings, which in bfloat16 may each have underflowed. A zero
// keeps its sign. The ends are in order of size.
template <class Format, class F>
HALF16_INLINE bracket<F> around_float(const F& y) {
  if constexpr (has_range_of_float<Format>) {
    return {ready_to_narrow<Format>(y, -4), ready_to_narrow<Format>(y, 4)};
  } else {
    return {y * (1 - 5 * float_rounding), y * (1 + 6 * float_rounding)};  // These products round too.
  }
}

// The same for y = a * b, in fewer operations if b is the same for a whole row.
template <class Format, class F>
HALF16_INLINE bracket<F> around_product(const F& a, const F& b) {
  if constexpr (has_range_of_float<Format>) {
    return around_float<Format>(a * b);
  } else {
    const bracket<F> factor = around_float<Format>(b);
    return {a * factor.low, a * factor.high};
  }
}

// Moves each end outward by at least `relative` of itself. Zeros and infinities stay as they are.
template <class D>
HALF16_INLINE bracket<D> widened(const bracket<D>& y, double relative) {
  const D step(relative + 4 * double_rounding);
  return {y.low * (D(1) - (step ^ sign_of(y.low))), y.high * (D(1) + (step ^ sign_of(y.high)))};
}

// x, rounded to a multiple of the unit that Format, given Extra more bits, has at `size`, which is at least |x|.
template <class Format, int Extra, class D>
HALF16_INLINE D rounded_to_unit(const D& x, const D& size) {
  const D binade = at_least(size, two_to(Format::min_exponent)) & D::infinity();
  const D anchor = binade * (3 * two_to(binary64::fraction_bits - 1 - Format::fraction_bits - Extra));
  return (x + anchor) - anchor;
}

// Where a narrow bracket holds a midpoint between two numbers of Format, or zero, this is it. Elsewhere it is some
// other midpoint or number.
template <class Format, class D>
HALF16_INLINE D boundary_in(const bracket<D>& y) {
  const D by_width = (y.high - y.low) * two_to(Format::fraction_bits + 3);
  return rounded_to_unit<Format, 1>(y.low, at_least(magnitude(y.low), by_width));
}

// Takes in what is known of the side of `boundary` that the value lies on. Where it is on both, it is the boundary.
template <class D>
HALF16_INLINE bracket<D> narrowed_by(const bracket<D>& y, const D& boundary, const typename D::mask& is_above,
                                     const typename D::mask& is_below) {
  const D step = D::select(is_above & is_below, D(), fused(magnitude(boundary), two_to(-20), two_to(-200)));
  return {D::select(is_above, boundary + step, y.low), D::select(is_below, boundary - step, y.high)};
}

// The last stage. `side` gives the sign of the exact value minus a short_float. `low` and `high` are the rounded ends.
template <class Format, class Side>
HALF16_INLINE uint16 search_between(uint16 low, uint16 high, const Side& side) {
  // Ranks run from -infinity to infinity, with -0 just below +0.
  const auto rank_of = [](uint16 x, int if_nan) {
    const int size = x & Format::magnitude;
    return size > Format::infinity ? if_nan : x < Format::sign ? size : ~size;
  };
  const auto number_at = [](int rank) { return uint16(rank < 0 ? ~rank | Format::sign : rank); };
  int first = rank_of(low, ~int{Format::infinity});
  int last = rank_of(high, Format::infinity);
  while (first < last) {
    const int rank = (first + last) >> 1;
    // The midpoint is half a unit beyond the number nearer zero.
    const decoded<Format> inner(number_at(rank < 0 ? rank + 1 : rank));
    const int64 halves = rank == -1 ? 0 : 2 * int64{inner.significand} + 1;
    const int sign = side(short_float(rank < 0 ? -halves : halves, inner.exponent - Format::fraction_bits - 1));
    if (sign == 0) return number_at(number_at(rank + 1) % 2 == 0 ? rank + 1 : rank);
    if (sign > 0) {
      first = rank + 1;
    } else {
      last = rank;
    }
  }
  return number_at(first);
}

}  // namespace h16::detail
