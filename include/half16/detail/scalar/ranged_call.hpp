// What a call on single values needs for a kernel that float serves over only a part of its range.
#pragma once

#include "../math/kernel.hpp"

namespace h16::detail {

// The questions that such a kernel asks of an argument. Each range includes `first` and leaves out `end`.
struct raw_number {
  HALF16_INLINE constexpr int among(uint16 first, uint16 end) const { return uint16(bits - first) < end - first; }
  HALF16_INLINE constexpr int outside(uint16 first, uint16 end) const { return 1 - among(first, end); }
  HALF16_INLINE constexpr int sized(uint16 first, uint16 end) const {
    return (bits & 0x7FFFU) - first < uint32{end} - first;
  }

  uint16 bits;
};

template <class H>
HALF16_INLINE constexpr raw_number as_raw(H x) {
  return raw_number{x.bits()};
}
HALF16_INLINE constexpr exact_integer as_raw(exact_integer n) { return n; }

// Its body returns lanes or an estimate.
template <class F>
HALF16_INLINE constexpr F& value_of(F& y) {
  return y;
}
template <class F>
HALF16_INLINE constexpr F& value_of(estimate<F>& y) {
  return y.value;
}

// On the device, a result that is no tie rounds as in arrays. A NaN there has its low bits set, and must not carry.
template <bool HasTies, class F, class H>
HALF16_INLINE constexpr void store_rounded(const F& y, H* result) {
  if constexpr (!HasTies && is_same<typename F::word, uint32>) {
    const uint32 bits = uint32(clamped(int(y.part[0]), lowest<int>, 0x7FFF0000));
    *result = H::from_bits(uint16((clamped(bits, 0U, 0xFFFF0000) + 0x8000) >> 16));
  } else {
    y.store(result);
  }
}

// Returns 1 if the result may be wrong.
template <class Kernel, class F, class H>
HALF16_INLINE constexpr int store_and_test(const F& y, H* result) {
  store_rounded<Kernel::has_ties>(y, result);
  return 0;
}
template <class Kernel, class F, class H>
HALF16_INLINE constexpr int store_and_test(const estimate<F>& y, H* result) {
  H outer{};
  store_rounded<false>(y.inner(), result);
  store_rounded<false>(y.outer(), &outer);
  return result->bits() != outer.bits();
}

}  // namespace h16::detail
