// The few type traits that the library needs, since NVRTC has no <type_traits>.
#pragma once

#include "config.hpp"

namespace h16::detail {

template <class A, class B>
inline constexpr bool is_same = false;
template <class A>
inline constexpr bool is_same<A, A> = true;

template <class T, class... Options>
inline constexpr bool is_one_of = (is_same<T, Options> || ...);

template <class T>
inline constexpr bool is_integer = is_one_of<T, bool, char, signed char, unsigned char, short, unsigned short, int,
                                             unsigned, long, unsigned long, long long, unsigned long long>;

template <class T>
inline constexpr bool is_floating = is_one_of<T, float, double, long double>;

template <class T>
inline constexpr bool is_signed = T(-1) < T(0);

template <class T>
inline constexpr T highest = T(~uint64{0} >> (64 - 8 * sizeof(T) + (is_signed<T> ? 1 : 0)));
template <class T>
inline constexpr T lowest = is_signed<T> ? T(~highest<T>) : T(0);

template <bool Condition, class Then, class Else>
struct choice {
  using type = Else;
};
template <class Then, class Else>
struct choice<true, Then, Else> {
  using type = Then;
};
template <bool Condition, class Then, class Else>
using conditional = typename choice<Condition, Then, Else>::type;

// Makes a body depend on a template parameter, so that only what is in use is ever instantiated.
template <class T, class Delay>
using later = conditional<true, T, Delay>;

template <bool Condition>
struct requirement {};
template <>
struct requirement<true> {
  using type = int;
};
// `template <class T, only_if<condition> = 0>`
template <bool Condition>
using only_if = typename requirement<Condition>::type;

template <class T>
HALF16_INLINE constexpr T clamped(T x, T low, T high) {
  return x < low ? low : x > high ? high : x;
}

// How many pieces of that length it takes to cover n, and their whole length.
HALF16_INLINE constexpr size_t pieces_of(size_t n, size_t piece) { return (n + piece - 1) / piece; }
HALF16_INLINE constexpr size_t rounded_up(size_t n, size_t multiple) { return pieces_of(n, multiple) * multiple; }

}  // namespace h16::detail
