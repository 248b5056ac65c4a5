// Operators. An integer counts at its exact value, and so does the float in `h += f`. In `h + f` the number widens and
// the built-in operator runs.
#pragma once

#include "functions.hpp"

#if defined(__cpp_impl_three_way_comparison) && !defined(__CUDACC_RTC__)
#include <compare>
#endif

namespace h16 {
namespace detail {

// Under `using namespace h16` every operator of a program comes here, so others' types are asked about only beside
// ours.
template <bool HasOurs, class... A>
inline constexpr bool are_operands_if = false;
template <class... A>
inline constexpr bool are_operands_if<true, A...> = are_operands<A...>;
template <class... A>
inline constexpr bool are_operator_operands =
    are_operands_if<((is_ours<A> || is_batch<A> || is_exact_operand<A>) || ...), A...>;

template <class Kernel, class A, class B>
HALF16_INLINE constexpr auto operate(const A& a, const B& b) {
  if constexpr (is_one_of<Kernel, equal_kernel, not_equal_kernel> && (is_pair<A> || is_pair<B>)) {
    const lanes<bool> each = call<Kernel>(a, b);
    return pair_equality(each, is_same<Kernel, equal_kernel> ? all_of(each) : any_of(each));
  } else {
    return call<Kernel>(a, b);
  }
}

template <class T>
inline constexpr bool is_volatile_number = false;
template <class T>
inline constexpr bool is_volatile_number<volatile T> = is_ours<T>;

#if defined(__cpp_lib_three_way_comparison)
template <class A, class B>
HALF16_INLINE constexpr std::partial_ordering ordering_of(A a, B b) {
  // Device code can copy these only at compile time.
  constexpr auto less = std::partial_ordering::less, greater = std::partial_ordering::greater;
  constexpr auto equivalent = std::partial_ordering::equivalent, unordered = std::partial_ordering::unordered;
  return a < b ? less : a > b ? greater : a == b ? equivalent : unordered;
}
#endif

}  // namespace detail

inline namespace HALF16_FLAGS_NAME {

// On batches an operator is always inlined, so that the test of whether an integer is held never keeps it out of line.
#define HALF16_OPERATOR(symbol, name)                                                                               \
  template <class A, class B, detail::only_if<detail::are_operator_operands<A, B> && !detail::has_batch<A, B>> = 0> \
  HALF16_LISTED_FUNCTION constexpr auto operator symbol(A a, B b) {                                                 \
    return detail::operate<detail::name##_kernel>(a, b);                                                            \
  }                                                                                                                 \
  template <class A, class B, detail::only_if<detail::are_operands_if<detail::has_batch<A, B>, A, B>> = 0>          \
  HALF16_INLINE auto operator symbol(A a, B b) {                                                                    \
    return detail::call<detail::name##_kernel>(a, b);                                                               \
  }

#define HALF16_ARITHMETIC_OPERATOR(symbol, name)                                                              \
  HALF16_OPERATOR(symbol, name)                                                                               \
  template <class Pair, class T,                                                                              \
            detail::only_if<detail::is_ours<Pair> && !detail::is_single<Pair> && detail::is_floating<T>> = 0> \
  HALF16_LISTED_FUNCTION constexpr Pair& operator symbol##=(Pair& a, T b) {                                   \
    return a = a symbol detail::as_exact_operand<detail::single_of<Pair>>(b);                                 \
  }                                                                                                           \
  template <class A, class T, detail::only_if<detail::is_batch<A>> = 0,                                       \
            detail::only_if<detail::are_operands<A, T>> = 0>                                                  \
  HALF16_LISTED_FUNCTION constexpr A& operator symbol##=(A& a, const T& b) {                                  \
    return a = a symbol b;                                                                                    \
  }                                                                                                           \
  template <class A, class T, detail::only_if<detail::is_volatile_number<A>> = 0>                             \
  HALF16_LISTED_FUNCTION void operator symbol##=(A& a, T b) {                                                 \
    auto value = +a;                                                                                          \
    a = value symbol## = b;                                                                                   \
  }

HALF16_OPERATORS(HALF16_ARITHMETIC_OPERATOR)
HALF16_COMPARISONS(HALF16_OPERATOR)
#undef HALF16_ARITHMETIC_OPERATOR
#undef HALF16_OPERATOR

#if defined(__cpp_lib_three_way_comparison)
template <
    class A, class B, detail::only_if<detail::are_operator_operands<A, B>> = 0,
    detail::only_if<(detail::is_half<A> || detail::is_integer<A>)&&(detail::is_half<B> || detail::is_integer<B>)> = 0>
HALF16_LISTED_FUNCTION constexpr std::partial_ordering operator<=>(A a, B b) {
  return detail::ordering_of(a, b);
}
#endif

template <class T, detail::only_if<detail::are_operator_operands<T>> = 0>
HALF16_LISTED_FUNCTION constexpr T operator+(T x) {
  return x;
}
template <class T, detail::only_if<detail::are_operator_operands<T>> = 0>
HALF16_LISTED_FUNCTION constexpr T operator-(T x) {
  return detail::call<detail::neg_kernel>(x);
}

#define HALF16_STEP_OPERATOR(step, symbol)                                                      \
  template <class T, detail::only_if<detail::is_batch<T>> = 0>                                  \
  HALF16_LISTED_FUNCTION constexpr T& operator step(T& x) {                                     \
    return x = x symbol 1;                                                                      \
  }                                                                                             \
  template <class T, detail::only_if<detail::is_volatile_number<T>> = 0>                        \
  HALF16_LISTED_FUNCTION auto operator step(T& x) {                                             \
    const auto after = +x symbol 1;                                                             \
    x = after;                                                                                  \
    return after;                                                                               \
  }                                                                                             \
  template <class T, detail::only_if<detail::is_batch<T> || detail::is_volatile_number<T>> = 0> \
  HALF16_LISTED_FUNCTION constexpr auto operator step(T& x, int) {                              \
    const auto before = +x;                                                                     \
    x = before symbol 1;                                                                        \
    return before;                                                                              \
  }
HALF16_STEP_OPERATOR(++, +)
HALF16_STEP_OPERATOR(--, -)
#undef HALF16_STEP_OPERATOR

#define HALF16_SINGLE half16
#define HALF16_PAIR half16x2
#include "overloads_for_type.hpp"

}  // namespace HALF16_FLAGS_NAME
}  // namespace h16
