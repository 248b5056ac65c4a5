// The values inside a placeholder expression. Thrust builds `_1 * 0.1f + _2` itself, out of whatever operators its
// arguments have. Those of float and __half may fuse, so each argument goes in as an element, whose operators round.
#pragma once

#include <type_traits>

#include "../scalar/op.hpp"
#include "../scalar/operators.hpp"

namespace h16::detail::lazy {

template <class T>
struct element {
  HALF16_INLINE constexpr explicit operator bool() const {
    if constexpr (is_exact_operand<T>) {
      return !exact_value(value).is_zero();
    } else {
      return bool(as_half(value));
    }
  }

  T value;
};

template <class T>
inline constexpr bool is_element = false;
template <class T>
inline constexpr bool is_element<element<T>> = true;

// Integers, pointers and the lanes of a pair's comparison stay as they are. A float keeps its exact value, in steps
// whose results are of type H.
template <class H = half16, class T>
HALF16_INLINE constexpr auto as_element(const T& x) {
  if constexpr (is_floating<T>) {
    static_assert(is_one_of<T, float, double>, "half16: a constant in an expression is at most a double");
    return element<exact_operand<H, T>>{{x}};
  } else if constexpr (holds_halves<T>) {
    return element<T>{x};
  } else {
    return x;
  }
}

// What a part that Thrust has built gives. On integers alone that may be a float, which rounds as any step does.
template <class H, class T>
HALF16_INLINE constexpr auto as_result(const T& x) {
  if constexpr (is_floating<T>) {
    return element<H>{H(x)};
  } else {
    return lazy::as_element(x);
  }
}

template <class T>
HALF16_INLINE constexpr auto value_of(const T& x) {
  if constexpr (is_element<T>) {
    return x.value;
  } else {
    return x;
  }
}

template <class... A>
using number_among = single_among<decltype(lazy::value_of(std::declval<A>()))..., half16>;

// An op:: object that takes and gives elements. sincos gives nothing.
template <class Op>
struct on_elements {
  template <class... A>
  HALF16_INLINE constexpr auto operator()(const A&... a) const {
    if constexpr (is_same<Op, sincos_function>) {
      Op{}(lazy::value_of(a)...);
    } else {
      return lazy::as_element(Op{}(lazy::value_of(lazy::as_element<number_among<A...>>(a))...));
    }
  }
};

#define HALF16_ELEMENT_OPERATOR(symbol, name)                              \
  template <class A, class B, only_if<is_element<A> || is_element<B>> = 0> \
  HALF16_INLINE constexpr auto operator symbol(const A& a, const B& b) {   \
    return on_elements<function<name##_kernel>>{}(a, b);                   \
  }
HALF16_OPERATORS(HALF16_ELEMENT_OPERATOR)
HALF16_COMPARISONS(HALF16_ELEMENT_OPERATOR)
#undef HALF16_ELEMENT_OPERATOR

template <class T>
HALF16_INLINE constexpr element<T> operator+(const element<T>& x) {
  return x;
}
template <class T>
HALF16_INLINE constexpr element<T> operator-(const element<T>& x) {
  return on_elements<function<neg_kernel>>{}(x);
}

}  // namespace h16::detail::lazy
