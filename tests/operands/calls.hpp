// The calls that this suite checks, and the rows on which it runs them.
#pragma once

#include <cstdint>

// x and y are 16-bit numbers. s and t have the type that the list names, and are the same over a run of rows.
struct Row {
  std::uint64_t s, t;  // their bits
  std::uint16_t x, y;
};

inline constexpr unsigned rows_in_a_run = 72;  // Whole registers of any instruction set, and then a tail.

using Long = long long;
using Unsigned = unsigned long long;

// X(name, function, type of s and t, arguments...)
// clang-format off
#define CALLS_IN_FUSE(X) X(x_over_int, div, int, x, s) X(x_below_long, isless, Long, x, s)

// These also run on arrays, on pairs and on the device.
#define CALLS_ON_EVERY_PATH(X) \
  CALLS_IN_FUSE(X) X(double_minus_x, sub, double, s, x) X(x_times_double, mul, double, x, s) \
  X(float_over_x, div, float, s, x) X(affine, fma, double, x, s, t) X(power_of_x, pow, double, x, s)

#define ON_EITHER_SIDE(X, function, Type) \
  X(function##_x_##Type, function, Type, x, s) X(function##_##Type##_x, function, Type, s, x)
#define OF_TWO(X, function) \
  ON_EITHER_SIDE(X, function, Long) ON_EITHER_SIDE(X, function, double) X(function##_alone, function, Long, s, t)
#define OF_ONE(X, function) X(function##_alone, function, Long, s)

#define CALLS_ON_SINGLE_VALUES(X) \
  OF_TWO(X, add) OF_TWO(X, sub) OF_TWO(X, mul) OF_TWO(X, div) OF_TWO(X, fdim) OF_TWO(X, fmod) OF_TWO(X, remainder) \
  OF_TWO(X, floor_divide) OF_TWO(X, remquo_quotient) OF_TWO(X, copysign) OF_TWO(X, fmin) OF_TWO(X, fmaximum) \
  OF_TWO(X, nextafter) OF_TWO(X, equal) OF_TWO(X, not_equal) OF_TWO(X, isless) OF_TWO(X, islessequal) \
  OF_TWO(X, isgreater) OF_TWO(X, isgreaterequal) OF_TWO(X, islessgreater) OF_TWO(X, total_order) OF_TWO(X, pow) \
  OF_TWO(X, hypot) OF_TWO(X, atan2) OF_TWO(X, atan2pi) \
  ON_EITHER_SIDE(X, add, Unsigned) ON_EITHER_SIDE(X, div, Unsigned) ON_EITHER_SIDE(X, div, float) \
  X(axpy, fma, float, x, s, y) X(fma_x_y_long, fma, Long, x, y, s) X(fma_long_long_x, fma, Long, s, t, x) X(fma_alone, fma, int, s, t, s) \
  X(clamp_x, clamp, double, x, s, t) X(clamp_long, clamp, Long, s, x, t) \
  OF_ONE(X, sqrt) OF_ONE(X, rsqrt) OF_ONE(X, rcp) OF_ONE(X, cbrt) OF_ONE(X, exp) OF_ONE(X, exp2) OF_ONE(X, exp10) \
  OF_ONE(X, expm1) OF_ONE(X, exp2m1) OF_ONE(X, exp10m1) OF_ONE(X, log) OF_ONE(X, log2) OF_ONE(X, log10) \
  OF_ONE(X, log1p) OF_ONE(X, log2p1) OF_ONE(X, log10p1) OF_ONE(X, sin) OF_ONE(X, cos) OF_ONE(X, tan) OF_ONE(X, asin) \
  OF_ONE(X, acos) OF_ONE(X, atan) OF_ONE(X, sinpi) OF_ONE(X, cospi) OF_ONE(X, tanpi) OF_ONE(X, asinpi) \
  OF_ONE(X, acospi) OF_ONE(X, atanpi) OF_ONE(X, sinh) OF_ONE(X, cosh) OF_ONE(X, tanh) OF_ONE(X, asinh) \
  OF_ONE(X, acosh) OF_ONE(X, atanh) OF_ONE(X, erf) OF_ONE(X, erfc) OF_ONE(X, tgamma) OF_ONE(X, lgamma) \
  OF_ONE(X, floor) OF_ONE(X, logb) OF_ONE(X, nextup) OF_ONE(X, nextdown) OF_ONE(X, isinf) OF_ONE(X, softplus) \
  OF_ONE(X, silu)
// clang-format on
