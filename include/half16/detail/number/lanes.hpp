// h16::lanes, and conditions: what comparisons give, how those combine, and select.
#pragma once

#include "operands.hpp"

namespace h16 {

// What a pair gives where a single value gives a bool or an integer.
template <class T>
class lanes {
 public:
  lanes() = default;
  HALF16_FUNCTION constexpr lanes(T lo, T hi) : lo_(lo), hi_(hi) {}

  [[nodiscard]] HALF16_FUNCTION constexpr T lo() const { return lo_; }
  [[nodiscard]] HALF16_FUNCTION constexpr T hi() const { return hi_; }

 private:
  T lo_;
  T hi_;
};

HALF16_FUNCTION constexpr bool all_of(lanes<bool> condition) { return condition.lo() && condition.hi(); }
HALF16_FUNCTION constexpr bool any_of(lanes<bool> condition) { return condition.lo() || condition.hi(); }

namespace detail {

template <class T>
using pair_or_lanes = conditional<is_single<T>, pair_for<T>, lanes<T>>;

// What == and != give for pairs: a result for each lane, and as one bool that of comparing the pairs whole.
class pair_equality : public lanes<bool> {
 public:
  HALF16_FUNCTION constexpr pair_equality(lanes<bool> each, bool whole) : lanes<bool>(each), whole_(whole) {}
  HALF16_FUNCTION constexpr operator bool() const { return whole_; }

 private:
  bool whole_;
};

// A single value goes in both lanes.
template <class T, only_if<is_integer<T>> = 0>
HALF16_INLINE constexpr lanes<T> lanes_of(T both) {
  return {both, both};
}
template <class T>
HALF16_INLINE constexpr lanes<T> lanes_of(lanes<T> each) {
  return each;
}

template <class... A>
inline constexpr bool are_lane_conditions = (is_one_of<A, lanes<bool>, pair_equality, bool> && ...);

template <class A, class B>
inline constexpr bool are_choices = are_operands<A, B> && !is_batch<A> && !is_batch<B>;

}  // namespace detail

// These work lane by lane, and also on the one bool where each operand has one.
#define HALF16_LOGICAL_OPERATOR(symbol)                                                                   \
  template <class A, class B, detail::only_if<detail::are_lane_conditions<A, B>> = 0>                     \
  HALF16_FUNCTION constexpr auto operator symbol(A a, B b) {                                              \
    const lanes<bool> x = detail::lanes_of(a), y = detail::lanes_of(b);                                   \
    const lanes<bool> each((int{x.lo()} symbol int{y.lo()}) != 0, (int{x.hi()} symbol int{y.hi()}) != 0); \
    if constexpr (detail::is_one_of<lanes<bool>, A, B>) {                                                 \
      return each;                                                                                        \
    } else {                                                                                              \
      return detail::pair_equality(each, (int{a} symbol int{b}) != 0);                                    \
    }                                                                                                     \
  }
HALF16_LOGICAL_OPERATOR(&)
HALF16_LOGICAL_OPERATOR(|)
HALF16_LOGICAL_OPERATOR(^)
#undef HALF16_LOGICAL_OPERATOR

template <class A, detail::only_if<detail::are_lane_conditions<A>> = 0>
HALF16_FUNCTION constexpr auto operator!(A a) {
  return a ^ true;
}

// Single values and integers go in both lanes.
template <class A, class B, detail::only_if<detail::are_choices<A, B>> = 0>
HALF16_FUNCTION constexpr auto select(lanes<bool> condition, A if_true, B if_false) {
  using pair = detail::pair_for<detail::single_among<A, B>>;
  const auto a = detail::rounded_to<pair>(if_true), b = detail::rounded_to<pair>(if_false);
  return detail::returned_as<A, B>(pair((condition.lo() ? a : b).lo(), (condition.hi() ? a : b).hi()));
}

// These take whatever converts to their types. None takes a bool with pairs, which && on their comparisons would give.
template <class Delay = void>
HALF16_FUNCTION constexpr half16x2 select(lanes<bool> condition, half16x2 if_true, half16x2 if_false) {
  return {condition.lo() ? if_true.lo() : if_false.lo(), condition.hi() ? if_true.hi() : if_false.hi()};
}
template <class A, class B, detail::only_if<detail::is_integer<A> && detail::is_integer<B>> = 0>
HALF16_FUNCTION constexpr half16x2 select(lanes<bool> condition, A if_true, B if_false) {
  return h16::select(condition, half16x2(if_true), half16x2(if_false));
}
template <class A, class B, detail::only_if<detail::is_exact_operand<A> || detail::is_exact_operand<B>> = 0,
          detail::only_if<detail::are_choices<A, B> && !detail::is_pair<A> && !detail::is_pair<B>> = 0>
HALF16_FUNCTION constexpr auto select(bool condition, A if_true, B if_false) {
  using H = detail::single_among<A, B>;
  return condition ? detail::rounded_to<H>(if_true) : detail::rounded_to<H>(if_false);
}
template <class Delay = void>
HALF16_FUNCTION constexpr half16 select(bool condition, half16 if_true, half16 if_false) {
  return condition ? if_true : if_false;
}

}  // namespace h16
