// A strip is the few neighbouring columns that one set of double lanes holds. Here is how numbers get in and out of
// one.
#pragma once

#include <cstring>

#include "../../exact/units.hpp"
#include "../../exact/widening.hpp"
#include "../../executor/cpu/isa.hpp"
#include "../../simd/integers.hpp"

namespace h16::detail {

// For the lanes that run_on gives. A tile of `tile_rows` strips takes three quarters of the registers.
template <class Lanes, bool IsScalar = Lanes::size == 1>
struct strip_of {
  using target = typename Lanes::target;
  using singles = conditional<target::width == 4, floats<target, 0, 1>, floats<target, 0>>;
  using doubles = doubles_for<singles>;
  static constexpr size_t tile_rows = target::width == 16 ? 12 : 6;
};

template <class Lanes>
struct strip_of<Lanes, true> {
  using singles = floats<wide_lane::target, 0, 1>;
  using doubles = singles;
  static constexpr size_t tile_rows = 6;
};

// Makes a loop for run_on from one that takes a single register as its F, and is never run on scalars.
template <class Loop>
struct on_one_register {
  template <class Lanes, class... Args>
  HALF16_HOST_INLINE static void run([[maybe_unused]] const Args&... args) {
    if constexpr (Lanes::size > 1) Loop::template run<floats<typename Lanes::target, 0>>(args...);
  }
};

// In floats, for any set but the scalar one.
HALF16_HOST_FUNCTION size_t register_width(isa set) { return set == isa::avx512 ? 16 : set == isa::avx2 ? 8 : 4; }

// Every target's strip and tile divide these.
inline constexpr size_t widest_strip = 16;
inline constexpr size_t tallest_tile = 12;

// The length of the fewest even pieces of n that are at most `most`, which `multiple` divides as it does the result.
HALF16_HOST_FUNCTION constexpr size_t even_piece(size_t n, size_t most, size_t multiple) {
  const size_t pieces = (n - 1) / most + 1;
  return rounded_up((n - 1) / pieces + 1, multiple);
}

// From doubles, or from their bits.
template <class D, class Double>
HALF16_HOST_INLINE D load_doubles(const Double* from) {
  if constexpr (D::target::width > 1) {
    return D::load(from);
  } else {
    D r;
    HALF16_UNROLL
    for (int i = 0; i < D::size; ++i) D::target::splat(r.part[i], bit_cast<uint64>(from[i]));
    return r;
  }
}

template <class D>
HALF16_HOST_INLINE void store_doubles(double* to, const D& x) {
  if constexpr (D::target::width > 1) {
    x.store(to);
  } else {
    HALF16_UNROLL
    for (int i = 0; i < D::size; ++i) std::memcpy(to + i, &x.part[i], sizeof *to);
  }
}

// x is lanes of Target, or of its doubles.
template <class Target, class Inner, int... Part>
HALF16_HOST_INLINE bool has_any_bit(const floats<Inner, Part...>& x) {
  using packed = typename Target::packed_halves;
  typename Target::packed_flags flags{};
  Target::flag_unequal(flags, packed((x.part[Part] | ...)), packed{});
  return Target::any(flags);
}

template <class Lanes, class H>
HALF16_HOST_INLINE auto load_strip(const H* from) {
  return load_as_doubles<typename strip_of<Lanes>::singles>(from);
}

// Half of a unit of x, which is zero or a normal double, and for a zero infinity. Taking 1 from the bits of x and
// keeping those that both have clears the lowest that is set, and the difference from x is its value. In a power of two
// that bit is the exponent's, so the difference lies between x / 2 and x, and its binade still divides x.
template <class D>
HALF16_HOST_INLINE D half_lowest_bit(const D& x) {
  return half_binade(x - (x & subtract_bits(x, D::from_bits(1))));
}

// For numbers of type H in lanes of double, the least unit_key gives a unit of them all. Floats often use few of their
// bits, as integers and widened 16-bit numbers do, so their ulp would be too small a unit to show any sum exact.
template <class H, class D>
HALF16_HOST_INLINE D unit_key(const D& x) {
  return is_same<H, float> ? half_lowest_bit(x) : half_binade(x);
}

template <class H, class D>
HALF16_HOST_INLINE D unit_of_key(const D& key) {
  if constexpr (is_same<H, float>) {
    return key + key;
  } else {
    return unit_of_half_binade<format_of<H>>(key);
  }
}

}  // namespace h16::detail
