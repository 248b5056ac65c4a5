// One row's call on single values and on pairs, for the host and the device.
#pragma once

#include "operands/calls.hpp"
#include "support/tested_type.hpp"

namespace tested {

template <class T>
HALF16_INLINE T number_from(std::uint64_t bits) {
  if constexpr (sizeof(T) == sizeof bits) {
    return h16::detail::bit_cast<T>(bits);
  } else {
    return h16::detail::bit_cast<T>(static_cast<std::uint32_t>(bits));
  }
}

// A float takes the form in which `+=`, apply and Thrust pass it.
template <class T>
HALF16_INLINE auto operand_from(std::uint64_t bits) {
  return h16::detail::as_exact_operand<Half>(number_from<T>(bits));
}

// Integers alone name no format, so they take the way of apply on arrays of Half.
template <class Kernel, class... A>
HALF16_INLINE std::uint16_t result_bits(A... a) {
  if constexpr (h16::detail::is_same<Kernel, h16::detail::remquo_quotient_kernel>) {
    return Half(h16::detail::call_on_singles<Kernel, Half>(a...) % 64).bits();
  } else if constexpr ((h16::detail::is_integer<A> && ...)) {
    return Half(h16::detail::call_on_singles<Kernel, Half>(a...)).bits();
  } else if constexpr (h16::detail::is_one_of<Pair, A...>) {
    return Half(h16::detail::function<Kernel>{}(a...).hi()).bits();
  } else {
    return Half(h16::detail::function<Kernel>{}(a...)).bits();
  }
}

HALF16_INLINE Half with_filler(Half x, Half /*like*/) { return x; }
HALF16_INLINE Pair with_filler(Half x, Pair /*like*/) { return {3, x}; }

// name<Half>(row) or name<Pair>(row).
#define DEFINE_SCALAR_CALL(name, function, Type, ...)                                         \
  template <class T>                                                                          \
  HALF16_FUNCTION std::uint16_t name(const Row& row) {                                        \
    [[maybe_unused]] const T x = with_filler(Half::from_bits(row.x), T{});                    \
    [[maybe_unused]] const T y = with_filler(Half::from_bits(row.y), T{});                    \
    [[maybe_unused]] const auto s = operand_from<Type>(row.s), t = operand_from<Type>(row.t); \
    return result_bits<h16::detail::function##_kernel>(__VA_ARGS__);                          \
  }
CALLS_ON_EVERY_PATH(DEFINE_SCALAR_CALL)
CALLS_ON_SINGLE_VALUES(DEFINE_SCALAR_CALL)
#undef DEFINE_SCALAR_CALL

}  // namespace tested
