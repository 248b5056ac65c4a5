// 16-bit numbers and floats as a CPU's lanes of double, and back. A standard_mode must live, to keep subnormal floats.
#pragma once

#include "../simd/doubles.hpp"
#include "element_bits.hpp"
#include "standard_mode.hpp"

namespace h16::detail {

template <class F>
struct widening;

template <class Target, int... Part>
struct widening<floats<Target, Part...>> {
  HALF16_CALLS_EITHER_SIDE
  template <class T>
  HALF16_INLINE static auto load(const T* from) {
    if constexpr (Target::width == 1) {
      floats<wide_lane::target, Part...> x;
      (wide_lane::target::splat(x.part[Part], widen<binary64, format_of<T>>(element_bits_at(from + Part))), ...);
      return x;
    } else {
      return as_doubles(floats<Target, Part...>::load(from));
    }
  }
};

// As many as the lanes F hold. With wide_lane it serves a GPU too.
template <class F, class T>
HALF16_INLINE auto load_as_doubles(const T* from) {
  return widening<F>::load(from);
}

// Floats that round to R as these doubles do.
template <class F, class R, class D>
HALF16_HOST_INLINE F floats_that_round_alike(const D& y) {
  if constexpr (is_same<R, float>) {
    return nearest_floats<F>(y);
  } else {
    // Rounding them to odd at 13 bits makes them floats, or far too small to matter.
    constexpr uint64 dropped = (uint64{1} << 40) - 1;
    return nearest_floats<F>((y | add_bits(y & D::from_bits(dropped), D::from_bits(dropped))) & D::from_bits(~dropped));
  }
}

// The way back: rounds F::size doubles.
template <class F, class R, class D>
HALF16_HOST_INLINE void round_doubles(R* to, const D& y) {
  if constexpr (F::size == 1) {
    const auto bits = narrow<format_of<R>, binary64>(bits_of(y));
    HALF16_COPY_BYTES(static_cast<void*>(to), &bits, sizeof bits);
  } else {
    floats_that_round_alike<F, R>(y).store(to);
  }
}

}  // namespace h16::detail
