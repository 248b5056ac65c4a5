// The functions of a float8 that depend on its format or give a float8 back: its sign, its class and its neighbours.
// Without them a call would widen to float, where no float8 is subnormal, or truncate to int, as C's abs does. They
// work on bits, so -ffast-math cannot assume a NaN away.
#pragma once

#include "../number/float8_type.hpp"
#include "functions.hpp"

namespace h16 {
namespace detail {

template <class T>
struct float8_functions {
  using format = format_of<T>;

  HALF16_INLINE static constexpr T fabs(T x) { return T::from_bits(x.bits() & format::magnitude); }
  HALF16_INLINE static constexpr T copysign(T x, T y) {
    return T::from_bits(uint8(fabs(x).bits() | (y.bits() & format::sign)));
  }
  HALF16_INLINE static constexpr bool signbit(T x) { return x.bits() >= format::sign; }

  HALF16_INLINE static constexpr bool isnan(T x) { return fabs(x).bits() >= format::first_nan; }
  HALF16_INLINE static constexpr bool isfinite(T x) { return fabs(x).bits() <= format::largest; }
  HALF16_INLINE static constexpr bool isinf(T x) { return !isfinite(x) && !isnan(x); }
  HALF16_INLINE static constexpr bool iszero(T x) { return fabs(x).bits() == 0; }
  HALF16_INLINE static constexpr bool isnormal(T x) { return isfinite(x) && fabs(x).bits() >= format::least_normal; }
  HALF16_INLINE static constexpr bool issubnormal(T x) { return !iszero(x) && fabs(x).bits() < format::least_normal; }
  HALF16_INLINE static constexpr bool issignaling(T x) { return isnan(x) && fabs(x).bits() < format::nan; }
  HALF16_INLINE static constexpr int fpclassify(T x) {
    if (!isfinite(x)) return isnan(x) ? HALF16_FROM_CMATH(FP_NAN, 0) : HALF16_FROM_CMATH(FP_INFINITE, 1);
    if (iszero(x)) return HALF16_FROM_CMATH(FP_ZERO, 2);
    return isnormal(x) ? HALF16_FROM_CMATH(FP_NORMAL, 4) : HALF16_FROM_CMATH(FP_SUBNORMAL, 3);
  }

  HALF16_INLINE static constexpr bool isgreater(T x, T y) { return x > y; }
  HALF16_INLINE static constexpr bool isgreaterequal(T x, T y) { return x >= y; }
  HALF16_INLINE static constexpr bool isless(T x, T y) { return x < y; }
  HALF16_INLINE static constexpr bool islessequal(T x, T y) { return x <= y; }
  HALF16_INLINE static constexpr bool islessgreater(T x, T y) { return x < y || x > y; }
  HALF16_INLINE static constexpr bool isunordered(T x, T y) { return isnan(x) || isnan(y); }

  HALF16_INLINE static constexpr T nextup(T x) { return next(x, false); }
  HALF16_INLINE static constexpr T nextdown(T x) { return next(x, true); }
  HALF16_INLINE static constexpr T nextafter(T x, T y) {
    if (isunordered(x, y)) return T::from_bits(format::nan);
    return x == y ? y : next(x, y < x);
  }

 private:
  // Past its largest value a format with no infinity has NaN, as in a cast.
  HALF16_INLINE static constexpr T next(T x, bool downward) {
    if (isnan(x)) return T::from_bits(format::nan);
    if (iszero(x)) return T::from_bits(downward ? format::sign | 1 : 1);
    const bool away_from_zero = signbit(x) == downward;
    if (away_from_zero && isinf(x)) return x;
    return T::from_bits(uint8(x.bits() + (away_from_zero ? 1 : -1)));
  }
};

}  // namespace detail

// Each names its type, so that it outranks templates such as glibc's iszero.
#define HALF16_FOR_TYPE(T, alias, name, ...)                                        \
  template <class Delay = void>                                                     \
  HALF16_LISTED_FUNCTION constexpr auto(alias)(HALF16_PARAMETERS(T, __VA_ARGS__)) { \
    return (detail::float8_functions<detail::later<T, Delay>>::name)(__VA_ARGS__);  \
  }
#define HALF16_ALIAS(alias, name, ...) \
  HALF16_FOR_TYPE(float8_e4m3, alias, name, __VA_ARGS__) HALF16_FOR_TYPE(float8_e5m2, alias, name, __VA_ARGS__)
#define HALF16_UNARY(name) HALF16_ALIAS(name, name, x)
#define HALF16_BINARY(name) HALF16_ALIAS(name, name, x, y)
// clang-format off
#define HALF16_TESTS_OF_C99(UNARY, BINARY) \
  UNARY(fpclassify) UNARY(isfinite) UNARY(isinf) UNARY(isnan) UNARY(isnormal) UNARY(signbit) BINARY(isgreater) \
  BINARY(isgreaterequal) BINARY(isless) BINARY(islessequal) BINARY(islessgreater) BINARY(isunordered)

inline namespace HALF16_FLAGS_NAME {
HALF16_TESTS_OF_C99(HALF16_UNARY, HALF16_BINARY)
HALF16_UNARY(iszero) HALF16_UNARY(issubnormal) HALF16_UNARY(issignaling)
HALF16_UNARY(fabs) HALF16_ALIAS(abs, fabs, x) HALF16_BINARY(copysign)
HALF16_UNARY(nextup) HALF16_UNARY(nextdown) HALF16_BINARY(nextafter)
}  // namespace HALF16_FLAGS_NAME
// clang-format on
#undef HALF16_BINARY
#undef HALF16_UNARY
#undef HALF16_ALIAS
#undef HALF16_FOR_TYPE

}  // namespace h16

#if !defined(__CUDACC_RTC__)
#define HALF16_IN_STD(name, ...)                                              \
  template <class T, h16::detail::only_if<h16::detail::is_our_float8<T>> = 0> \
  HALF16_FUNCTION constexpr auto(name)(HALF16_PARAMETERS(T, __VA_ARGS__)) {   \
    return (h16::name)(__VA_ARGS__);                                          \
  }
#define HALF16_UNARY(name) HALF16_IN_STD(name, x)
#define HALF16_BINARY(name) HALF16_IN_STD(name, x, y)
// NOLINTBEGIN(bugprone-std-namespace-modification): they take only our types.
namespace std {
HALF16_TESTS_OF_C99(HALF16_UNARY, HALF16_BINARY)
}  // namespace std
// NOLINTEND(bugprone-std-namespace-modification)
#undef HALF16_BINARY
#undef HALF16_UNARY
#undef HALF16_IN_STD
#endif
#undef HALF16_TESTS_OF_C99
