// The public functions. Names are in parentheses or pasted, because min, max and others may be macros.
#pragma once

#include "call.hpp"
#include "function_list.hpp"

namespace h16 {
namespace detail {

// A program's own template named relu or floor_divide wins over ours, so those two have no overload that names a type.
template <class Kernel, class Delay>
struct unless_yielding : requirement<!is_one_of<Kernel, relu_kernel, floor_divide_kernel>> {};

template <class A, class B>
inline constexpr bool are_mixed_integers = is_integer<A>&& is_integer<B> && !is_same<A, B>;

template <class Kernel, class H, class... Rest>
inline constexpr bool are_singles_for = Kernel::arity == 1 + sizeof...(Rest) && is_single<H> &&
                                        (is_same<Rest, H> && ...);

template <class T>
using exponent_of = conditional<is_pair<T>, lanes<int>, int>;

// A class that stands for an H, such as a reference of Thrust's.
template <class T, class H, class = int>
inline constexpr bool stands_for = false;
template <class H>
HALF16_HOST_DEVICE int converts_to(H);
template <class T, class H>
inline constexpr bool stands_for<T, H, decltype(converts_to<H>(*static_cast<const T*>(nullptr)))> = __is_class(T) &&
                                                                                                    !is_same<T, H>;

// A parameter that takes what converts to an H, at the same rank as an H would, but keeps the value of an integer.
template <class H>
struct any_operand {
  template <class N, only_if<is_integer<N>> = 0>
  HALF16_FUNCTION constexpr any_operand(N n)
      : nearest(n), is_representable(are_representable<H>(n)), exact(exact_value(n)) {}
  HALF16_CALLS_EITHER_SIDE
  template <class T, only_if<is_same<T, H> || stands_for<T, H>> = 0>
  HALF16_FUNCTION constexpr any_operand(const T& x)
      : nearest(converted(x)), is_representable(true), exact(exact_value(nearest)) {}

  HALF16_FUNCTION static constexpr H converted(H x) { return x; }

  H nearest;
  bool is_representable;
  exact_number exact;
};

template <class Kernel, class H, class... A>
HALF16_INLINE constexpr auto call_converted(const A&... a) {
  if constexpr (rounding_first_may_differ<Kernel, int>()) {
    if (HALF16_UNLIKELY(!(a.is_representable && ...))) return on_exact_numbers<Kernel, H>(a.exact...);
  }
  return on_halves<kernel_for<Kernel, H>>(a.nearest...);
}

// Three arguments: an H, an integer, and a class that stands for an H.
template <class H, class... A>
inline constexpr bool are_one_of_each = sizeof...(A) == 3 && is_one_of<H, A...> && (is_integer<A> || ...) &&
                                        (stands_for<A, H> || ...);

// The right side of `a += b`. Where a + b would be a float or wider, b counts at its exact value instead.
template <class H, class Result, class T>
HALF16_INLINE constexpr decltype(auto) right_side(const T& b) {
  if constexpr (is_floating<Result> && __is_constructible(Result, const T&)) {
    return as_exact_operand<H>(static_cast<Result>(b));
  } else {
    return b;
  }
}

template <class Kernel, class T, class N>
HALF16_INLINE constexpr T call_with_count(const T& x, [[maybe_unused]] N n) {
  static_assert(keeps_integer<Kernel, T, N>,
                "half16: the second argument is an integer, or for a pair h16::lanes of integers");
  if constexpr (keeps_integer<Kernel, T, N>) {
    return call<Kernel>(x, n);
  } else {
    return x;
  }
}

}  // namespace detail

inline namespace HALF16_FLAGS_NAME {

// Takes any mix of operands. Being variadic, it gives way to std::clamp and to a program's own template of that name.
#define HALF16_ALIAS(alias, name)                                                                \
  template <class... A, detail::only_if<detail::are_arguments<detail::name##_kernel, A...>> = 0> \
  HALF16_LISTED_FUNCTION constexpr auto(alias)(A... a) {                                         \
    return detail::call<detail::name##_kernel>(a...);                                            \
  }
#define HALF16_NAME(name) HALF16_ALIAS(name, name)
HALF16_NAMED_FUNCTIONS(HALF16_NAME, HALF16_ALIAS, HALF16_NAME, HALF16_ALIAS)
HALF16_TERNARY_FUNCTIONS(HALF16_NAME)
#undef HALF16_NAME
#undef HALF16_ALIAS

// Two integers of different types are an error for std::min and std::max. They must not be rounded to half16 instead.
template <class A, class B, detail::only_if<detail::are_mixed_integers<A, B>> = 0>
void(min)(A, B) = delete;
template <class A, class B, detail::only_if<detail::are_mixed_integers<A, B>> = 0>
void(max)(A, B) = delete;

// (1 + x)^n
template <class T, class N, detail::only_if<detail::are_operands<T>> = 0>
HALF16_LISTED_FUNCTION constexpr T compoundn(T x, N n) {
  return detail::call_with_count<detail::compoundn_kernel>(x, n);
}

template <class T, class N, detail::only_if<detail::are_operands<T>> = 0>
HALF16_LISTED_FUNCTION constexpr T ldexp(T x, N n) {
  return detail::call_with_count<detail::ldexp_kernel>(x, n);
}

template <class T, class N, detail::only_if<detail::are_operands<T>> = 0>
HALF16_LISTED_FUNCTION constexpr T scalbn(T x, N n) {
  return detail::call_with_count<detail::ldexp_kernel>(x, n);
}

template <class T, detail::only_if<detail::holds_halves<T>> = 0>
HALF16_LISTED_FUNCTION constexpr T frexp(T x, detail::exponent_of<T>* exponent) {
  *exponent = detail::call<detail::frexp_exponent_kernel>(x);
  return detail::call<detail::frexp_fraction_kernel>(x);
}

template <class T, detail::only_if<detail::are_operands<T>> = 0>
HALF16_LISTED_FUNCTION constexpr T modf(T x, T* whole) {
  *whole = detail::call<detail::trunc_kernel>(x);
  return detail::call<detail::modf_fraction_kernel>(x);
}

template <class X, class Y,
          detail::only_if<detail::are_operands<X, Y> && !detail::is_batch<X> && !detail::is_batch<Y>> = 0>
HALF16_LISTED_FUNCTION constexpr auto remquo(
    X x, Y y, detail::exponent_of<detail::conditional<detail::is_pair<X>, X, Y>>* quotient) {
  *quotient = detail::call<detail::remquo_quotient_kernel>(x, y);
  return detail::call<detail::remainder_kernel>(x, y);
}

template <class T, detail::only_if<detail::are_operands<T>> = 0>
HALF16_LISTED_FUNCTION constexpr void sincos(T x, T* sine, T* cosine) {
  *sine = detail::call<detail::sin_kernel>(x);
  *cosine = detail::call<detail::cos_kernel>(x);
}

}  // namespace HALF16_FLAGS_NAME
}  // namespace h16

// Through float, some of these would take a subnormal for a normal number, and libc++ refuses a class for most.
#if !defined(__CUDACC_RTC__)
#define HALF16_IN_STD(name)                                                                                 \
  template <class H, class... Rest,                                                                         \
            h16::detail::only_if<h16::detail::are_singles_for<h16::detail::name##_kernel, H, Rest...>> = 0> \
  HALF16_FUNCTION constexpr auto(name)(H x, Rest... rest) {                                                 \
    return h16::detail::call<h16::detail::name##_kernel>(x, rest...);                                       \
  }
// NOLINTBEGIN(bugprone-std-namespace-modification): they take only our types.
namespace std {
// clang-format off
HALF16_IN_STD(fpclassify) HALF16_IN_STD(isfinite) HALF16_IN_STD(isinf) HALF16_IN_STD(isnan) HALF16_IN_STD(isnormal)
HALF16_IN_STD(signbit) HALF16_IN_STD(isgreater) HALF16_IN_STD(isgreaterequal) HALF16_IN_STD(isless)
HALF16_IN_STD(islessequal) HALF16_IN_STD(islessgreater) HALF16_IN_STD(isunordered)
// clang-format on
}  // namespace std
// NOLINTEND(bugprone-std-namespace-modification)
#undef HALF16_IN_STD
#endif
