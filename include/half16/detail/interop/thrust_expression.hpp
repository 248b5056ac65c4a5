// Placeholder expressions that hold op:: objects. Thrust's own expressions are the leaves, and are only ever called.
#pragma once

#include <thrust/functional.h>

#include <cuda/std/functional>
#include <type_traits>
#include <utility>

#include "thrust_element.hpp"

namespace h16::detail {
namespace lazy {

template <class A, class B>
inline constexpr bool same_template = false;
template <template <class...> class Template, class... A, class... B>
inline constexpr bool same_template<Template<A...>, Template<B...>> = true;

// Thrust has no public name for the type of its expressions, but _1 is one of them.
using placeholder = std::remove_const_t<decltype(THRUST_NS_QUALIFIER::placeholders::_1)>;
template <class T>
inline constexpr bool is_thrust_expression = same_template<T, placeholder>;

// What `vector[i]` gives for a vector in another memory space.
template <class T, class = void>
inline constexpr bool is_proxy = false;
template <class T>
inline constexpr bool is_proxy<T, std::void_t<typename T::pointer, typename T::value_type>> =
    std::is_convertible_v<T, typename T::value_type>;

template <class T>
HALF16_INLINE constexpr auto loaded(const T& x) {
  if constexpr (is_proxy<T>) {
    const typename T::value_type value = x;
    return value;
  } else {
    return x;
  }
}

template <class Op, class Indices, class... Operands>
class expression;

template <class T>
inline constexpr bool is_expression = false;
template <class... T>
inline constexpr bool is_expression<expression<T...>> = true;

template <class T>
inline constexpr bool is_constant = !is_expression<T> && !is_thrust_expression<T>;

template <size_t Index, class T>
struct operand {
  template <class... Elements>
  HALF16_INLINE constexpr auto evaluate([[maybe_unused]] const Elements&... elements) const {
    if constexpr (is_constant<T>) {
      return lazy::as_element<number_among<Elements...>>(held);
    } else if constexpr (is_expression<T>) {
      return held.on(elements...);
    } else {
      static_assert(std::is_invocable_v<const T&, const Elements&...>,
                    "half16: beside op:: objects, a placeholder can be neither assigned to nor used as an integer");
      return lazy::as_result<number_among<Elements...>>(held(elements...));
    }
  }

  T held;
};

// A float does not know its number type until the expression is called.
template <class T>
HALF16_INLINE constexpr auto as_operand(const T& x) {
  if constexpr (is_floating<T>) {
    return x;
  } else {
    return lazy::as_element(x);
  }
}

template <class Op, class... Operands>
HALF16_INLINE constexpr auto make_expression(const Operands&... operands) {
  return expression<Op, std::index_sequence_for<Operands...>, decltype(lazy::as_operand(lazy::loaded(operands)))...>(
      lazy::as_operand(lazy::loaded(operands))...);
}

// clang-format off
#define HALF16_BINARY_OPERATORS(X) \
  X(+, plus) X(-, minus) X(*, multiplies) X(/, divides) X(%, modulus) X(==, equal_to) X(!=, not_equal_to) X(<, less) \
  X(<=, less_equal) X(>, greater) X(>=, greater_equal) X(&&, logical_and) X(||, logical_or) X(&, bit_and) \
  X(|, bit_or) X(^, bit_xor)
// clang-format on

#define HALF16_OPERATOR(symbol, name, Left, Right)                \
  constexpr auto operator symbol(const Left& a, const Right& b) { \
    return lazy::make_expression<::cuda::std::name<>>(a, b);      \
  }

// A base of every expression. Thrust's operators would take one of ours for a constant, so those beside a placeholder
// name its template, which makes them more specialized than Thrust's.
template <class Placeholder>
struct operators;

template <template <class> class Thrust, class First>
struct operators<Thrust<First>> {
// clang-format off
#define HALF16_OVERLOADS(symbol, name) \
  template <class... A, class B> \
  HALF16_INLINE friend HALF16_OPERATOR(symbol, name, expression<A...>, Thrust<B>) \
  template <class A, class... B> \
  HALF16_INLINE friend HALF16_OPERATOR(symbol, name, Thrust<A>, expression<B...>) \
  template <class... A, class B, only_if<!is_thrust_expression<B>> = 0> \
  HALF16_INLINE friend HALF16_OPERATOR(symbol, name, expression<A...>, B) \
  template <class A, class... B, only_if<is_constant<A>> = 0> \
  HALF16_INLINE friend HALF16_OPERATOR(symbol, name, A, expression<B...>)
  // clang-format on
  HALF16_BINARY_OPERATORS(HALF16_OVERLOADS)
};

#undef HALF16_OVERLOADS
#undef HALF16_OPERATOR
#undef HALF16_BINARY_OPERATORS

template <class Op, size_t... Index, class... Operands>
class expression<Op, std::index_sequence<Index...>, Operands...> : operators<placeholder>, operand<Index, Operands>... {
 public:
  HALF16_INLINE constexpr explicit expression(const Operands&... operands) : operand<Index, Operands>{operands}... {}

  template <class... Elements>
  HALF16_INLINE constexpr auto on(const Elements&... elements) const {
    return Op{}(static_cast<const operand<Index, Operands>&>(*this).evaluate(elements...)...);
  }

  template <class... A>
  HALF16_INLINE constexpr auto operator()(const A&... a) const {
    return on_values(lazy::loaded(a)...);
  }

 private:
  template <class... A>
  HALF16_INLINE constexpr auto on_values(const A&... a) const {
    static_assert(((holds_halves<A> || is_integer<A> || std::is_pointer_v<A>)&&...),
                  "half16: an expression with op:: objects takes 16-bit numbers, pairs and integers. "
                  "Convert floats with half16(x), and unpack tuples with thrust::make_zip_function");
    if constexpr (is_same<Op, on_elements<sincos_function>>) {
      on(lazy::as_element(a)...);
    } else if constexpr ((is_cudas<A> || ...)) {
      return returned_as<A...>(lazy::value_of(on(lazy::as_element(a)...)));
    } else {
      return lazy::value_of(on(lazy::as_element(a)...));
    }
  }
};

template <class... A>
HALF16_INLINE constexpr auto operator+(const expression<A...>& a) {
  return a;
}
template <class... A>
HALF16_INLINE constexpr auto operator-(const expression<A...>& a) {
  return make_expression<::cuda::std::negate<>>(a);
}
template <class... A>
HALF16_INLINE constexpr auto operator!(const expression<A...>& a) {
  return make_expression<::cuda::std::logical_not<>>(a);
}

}  // namespace lazy

template <class T>
inline constexpr bool is_indirect<T, std::enable_if_t<!lazy::is_constant<T> || lazy::is_proxy<T>>> = true;

template <class Op, class... A>
HALF16_INLINE constexpr auto call_indirect(Op op, const A&... a) {
  if constexpr ((lazy::is_constant<A> && ...)) {
    return op(lazy::loaded(a)...);
  } else {
    return lazy::make_expression<lazy::on_elements<Op>>(a...);
  }
}

}  // namespace h16::detail
