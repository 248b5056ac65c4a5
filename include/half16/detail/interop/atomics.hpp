// Atomics on global and shared memory. Each returns the old value, and is relaxed and device-wide, as CUDA's are.
#pragma once

#include "../scalar/op.hpp"

namespace h16::detail {

// The PTX is as wide as T. For 16 bits, ptxas makes of it a 32-bit compare-and-swap, which rewrites the neighbour with
// its own value.
template <class T, class Op, class Value>
__device__ T atomic_update(T* address, Op op, Value value) {
  using Bits = decltype(address->bits());
  auto* const word = reinterpret_cast<Bits*>(address);
  Bits seen = *static_cast<volatile Bits*>(word);
  for (;;) {
    const Bits old = seen;
    const Bits wanted = op(T::from_bits(old), value).bits();
    if (wanted != old) seen = atomicCAS(word, old, wanted);
    if (seen == old) return T::from_bits(old);
  }
}

__device__ inline half16 atomic_update(half16* address, function<add_kernel>, half16 value) {
  uint16 old = 0;
  asm volatile("atom.add.noftz.f16 %0, [%1], %2;" : "=h"(old) : "l"(address), "h"(value.bits()) : "memory");
  return half16::from_bits(old);
}

__device__ inline half16x2 atomic_update(half16x2* address, function<add_kernel>, half16x2 value) {
  uint32 old = 0;
  asm volatile("atom.add.noftz.f16x2 %0, [%1], %2;" : "=r"(old) : "l"(address), "r"(value.bits()) : "memory");
  return half16x2::from_bits(old);
}

template <class Kernel, class T, class Value>
__device__ T atomic_call(T* address, const Value& value) {
  static_assert(holds_halves<T>, "half16: atomics take a pointer to a 16-bit number or a pair, not const");
  static_assert(
      are_operands<T, Value> && (is_pair<T> || !is_pair<Value>),
      "half16: an atomic's value is a half, an integer, or a pair for a pair. Convert a float with half16(x)");
  auto* const cell = reinterpret_cast<ours<T>*>(address);
  if constexpr (rounding_first_may_differ<Kernel, Value>()) {
    // The instruction that adds takes only a 16-bit number, so any other integer goes through the loop.
    if (!are_representable<single_of<T>>(value)) return returned_as<T>(atomic_update(cell, function<Kernel>{}, value));
  }
  return returned_as<T>(atomic_update(cell, function<Kernel>{}, ours<T>(value)));
}

}  // namespace h16::detail

// Each joins CUDA's overloads in the global namespace, and is named in ours so that argument-dependent lookup finds it.
#define HALF16_ATOMIC(name, kernel)                                                  \
  template <class T, class Value, h16::detail::only_if<h16::detail::is_ours<T>> = 0> \
  __device__ T name(T* address, Value value) {                                       \
    return h16::detail::atomic_call<h16::detail::kernel>(address, value);            \
  }                                                                                  \
  namespace h16 {                                                                    \
  using ::name;                                                                      \
  }

HALF16_ATOMIC(atomicAdd, add_kernel)
HALF16_ATOMIC(atomicMin, fmin_kernel)
HALF16_ATOMIC(atomicMax, fmax_kernel)
#undef HALF16_ATOMIC
