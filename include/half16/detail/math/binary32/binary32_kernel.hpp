// The protocol by which a function of floats is evaluated. for_floats<name_kernel> is one of:
//
//   a basic operation   `evaluate` is what IEEE 754 rounds correctly. It is right in lanes of float that keep
//                       subnormals, and in lanes of double, whose result is then rounded to float.
//   an estimate         `evaluate` takes any floats, special values included, in lanes of double, and its relative
//                       error is under 2^-accuracy. The rounding test rounds both ends of that bound to float. Where
//                       they differ, a midpoint m lies between them, and `side<D>(m, operands...)` gives the sign of
//                       the exact result less m. It works in pairs of the double lane D, or in long numbers.
//
// For a function of one argument, tests/exhaustive/floats.cpp confirms that no result is within 2^-90 of a midpoint,
// and no logarithm within 2^-70. Each `side` is more precise than that, so it is right on every target.
//
// The error bounds use u = 2^-53, the most that one rounding to double changes a value by. They hold whether fma rounds
// once or twice, and each leaves room for the rounding of its two ends. No step in double comes near underflow, so FTZ
// and DAZ change nothing.
//
// ../../scalar/float_call.hpp follows this for one value, and ../../array/cpu/float_lanes_call.hpp for registers.
#pragma once

#include "../../exact/double_pair.hpp"
#include "../binary16/kernels.hpp"
#include "../long_functions.hpp"
#include "binary32_coefficients.hpp"

namespace h16::detail {

enum class float_method { none, basic, estimate };

template <class Kernel, class = int>
struct for_floats {
  static constexpr float_method kind = float_method::none;
};

namespace f32 {

struct basic {
  static constexpr float_method kind = float_method::basic;
};

template <int Accuracy>
struct estimated {
  static constexpr float_method kind = float_method::estimate;
  static constexpr int accuracy = Accuracy;

  // What `evaluate` gets of its first operand. Arrays do this in lanes of float, at half the cost.
  template <class F>
  HALF16_INLINE static constexpr F limited(const F& x) {
    return x;
  }

  // Arrays call this on the rounded ends, in lanes of float, before they go to `side` one lane at a time. It is for
  // ordinary inputs that keep landing beside a midpoint: it makes both ends the result in the lanes that it can tell.
  template <class F, class... A>
  HALF16_INLINE static void close_known_lanes(F& /*inner*/, F& /*outer*/, const A&... /*operands*/) {}

  // The ends of the bound: y (1 - 2^-Accuracy) and y (1 + 2^-Accuracy).
  template <class D>
  HALF16_INLINE static constexpr D inner(const D& y) {
    return y * bit_cast<double>(binary64::one - (uint64{1} << (53 - Accuracy)));
  }
  template <class D>
  HALF16_INLINE static constexpr D outer(const D& y) {
    return y * bit_cast<double>(binary64::one + (uint64{1} << (52 - Accuracy)));
  }
};

// In one lane of double, from the bits of a float or from an exact number.
template <class D>
HALF16_INLINE constexpr D in_double(uint32 bits) {
  D x;
  D::target::widen(x.part[0], bits, binary32{});
  return x;
}
template <class D>
HALF16_INLINE constexpr D in_double(const exact_number& x) {
  return D::from_bits(x.rounded<binary64>());
}

// 1 or -1, for a pair that is not 0.
template <class D>
HALF16_INLINE constexpr int sign_of_pair(const double_pair<D>& x) {
  return (x.high > 0).all() ? 1 : -1;
}

}  // namespace f32
}  // namespace h16::detail
