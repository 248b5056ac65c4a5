// When a sum that was added up in double tells how the exact one rounds.
//
// The terms of an output are its products and its bias. Each is exact in double, and lies so far inside its range that
// no sum of them overflows or is subnormal. Let S be the sum of their sizes, and s their sum, added in any order from a
// start of -0.
//
// - s is infinite or NaN just when the exact sum is, and then they agree.
// - If every term is a multiple of `unit`, a power of two, and S <= 2^53 unit, then so is every partial sum, which a
//   double therefore holds. s is exact, and is -0 only if all terms are. This is what settles ties.
// - Otherwise an addition errs by at most 2^-53 of its result. If no term passes through more than d additions, s is
//   within ((1 + 2^-53)^d - 1) S of the exact sum, which is below 1.001 d 2^-53 S for d up to 2^40. Forming the ends of
//   that interval counts as one addition more.
//
// Rounding is monotonic, so where both ends round alike, the exact sum does too.
#pragma once

#include "../simd/single_lane.hpp"
#include "../sum/digit_sums.hpp"

namespace h16::detail {

// The place value of the last bit of a magnitude. Of the least nonzero one in a row, it is a unit for the whole row.
template <class Format>
HALF16_INLINE double last_place(uint32 magnitude) {
  const int exponent = decoded<Format>(typename Format::bits(magnitude)).exponent - Format::fraction_bits;
  return bit_cast<double>(binary64::power_of_two(exponent));
}

// How far s may be from the exact sum: 0 if it is exact. D is lanes of double. `size` is at least 0.99 S, which leaves
// room for its own rounding, and `additions` is d.
template <class D>
HALF16_INLINE D error_of_sum(const D& size, const D& unit, size_t additions) {
  return D::select(size <= unit * 0x1.Fp52, D(), size * (D(double(additions + 1)) * 0x1.1p-53));
}

template <class R>
struct rounded_sum {
  typename format_of<R>::bits bits;
  bool is_settled;  // If not, the bits mean nothing.
};

// From the bits of s, and of its error.
template <class R>
HALF16_INLINE rounded_sum<R> settled(uint64 sum, uint64 error) {
  using Format = format_of<R>;
  if (error == 0 || (sum & binary64::magnitude) >= binary64::infinity) return {narrow<Format, binary64>(sum), true};
  const each_lane<wide_lane> below(wide_lane::from_bits(sum) - wide_lane::from_bits(error));
  const each_lane<wide_lane> above(wide_lane::from_bits(sum) + wide_lane::from_bits(error));
  const auto low = round_to<Format>(bit_cast<double>(below.items[0]));
  const auto high = round_to<Format>(bit_cast<double>(above.items[0]));
  return {high, low == high};
}

}  // namespace h16::detail
