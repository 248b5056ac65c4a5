// The two 8-bit storage types, with their comparisons and limits.
#pragma once

#include "limits.hpp"
#include "refused_complex.hpp"

#if HALF16_CUDA && __has_include(<cuda/std/limits>)
#include "cuda_limits.hpp"
#endif

namespace h16 {
namespace detail {

// 1 if a is less than b, 2 if equal, 4 if greater and 0 if unordered. On bits, since -ffast-math has no NaN.
template <class T>
HALF16_INLINE constexpr int order_of(T a, T b) {
  using format = format_of<T>;
  const int x = a.bits() & format::magnitude;
  const int y = b.bits() & format::magnitude;
  if (x >= format::first_nan || y >= format::first_nan) return 0;
  const int difference = (a.bits() >= format::sign ? -x : x) - (b.bits() >= format::sign ? -y : y);
  return difference < 0 ? 1 : difference == 0 ? 2 : 4;
}

template <class T, class Float>
class float8_limits : public limits<T, Float> {
 public:
  static constexpr bool is_iec559 = false;
  static constexpr bool has_infinity = format_of<T>::has_infinity;
  static constexpr bool has_signaling_NaN = has_infinity;
};

}  // namespace detail

// No integer converts implicitly: 17 already rounds.
#define HALF16_FLOAT8_MEMBERS(Self)                                                                              \
  Self() = default;                                                                                              \
  HALF16_EXPLICIT_CONSTRUCTORS(Self)                                                                             \
  template <class T, detail::only_if<detail::is_integer<T>> = 0>                                                 \
  HALF16_FUNCTION constexpr explicit Self(T x) : number(x) {}                                                    \
  HALF16_FUNCTION friend constexpr bool operator==(Self a, Self b) { return detail::order_of(a, b) == 2; }       \
  HALF16_FUNCTION friend constexpr bool operator!=(Self a, Self b) { return detail::order_of(a, b) != 2; }       \
  HALF16_FUNCTION friend constexpr bool operator<(Self a, Self b) { return detail::order_of(a, b) == 1; }        \
  HALF16_FUNCTION friend constexpr bool operator>(Self a, Self b) { return detail::order_of(a, b) == 4; }        \
  HALF16_FUNCTION friend constexpr bool operator<=(Self a, Self b) { return (detail::order_of(a, b) & 3) != 0; } \
  HALF16_FUNCTION friend constexpr bool operator>=(Self a, Self b) { return (detail::order_of(a, b) & 6) != 0; } \
  HALF16_COPYING_MEMBERS(Self)

// The Open Compute Project's E4M3, which others call e4m3fn: up to 448, with no infinity. What overflows is NaN.
class float8_e4m3 : public detail::bases::number<float8_e4m3> {
 public:
  HALF16_FLOAT8_MEMBERS(float8_e4m3)
};

// The top byte of a half16: up to 57,344, with the special values of IEEE 754.
class float8_e5m2 : public detail::bases::number<float8_e5m2> {
 public:
  HALF16_FLOAT8_MEMBERS(float8_e5m2)
};

#undef HALF16_FLOAT8_MEMBERS

}  // namespace h16

#define HALF16_FLOAT8_LIMITS(library, T) \
  template <>                            \
  class library::numeric_limits<T> : public h16::detail::float8_limits<T, library::numeric_limits<float>> {};

#if !defined(__CUDACC_RTC__)
HALF16_FLOAT8_LIMITS(std, h16::float8_e4m3)
HALF16_FLOAT8_LIMITS(std, h16::float8_e5m2)
#endif
#if HALF16_CUDA && __has_include(<cuda/std/limits>)
HALF16_FLOAT8_LIMITS(cuda::std, h16::float8_e4m3)
HALF16_FLOAT8_LIMITS(cuda::std, h16::float8_e5m2)
#endif

#undef HALF16_FLOAT8_LIMITS

HALF16_REFUSE_COMPLEX(h16::float8_e4m3)
HALF16_REFUSE_COMPLEX(h16::float8_e5m2)
