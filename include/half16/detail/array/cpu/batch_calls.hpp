// Runs a kernel from registers to registers, rare inputs included.
#pragma once

#include "../../math/fastest.hpp"
#include "../../math/number_results.hpp"
#include "../../scalar/call.hpp"
#include "ranged_batches.hpp"

namespace h16::detail {

// A kernel's arguments are batches, or an exact_integer beside one.
template <class F, class T>
HALF16_INLINE F lanes_of_argument(const batch<T, F>& x) {
  return x.widened();
}
template <class F>
HALF16_INLINE F lanes_of_argument(exact_integer n) {
  return to_lane<F>(n);
}

template <class Kernel, class T, class F>
HALF16_INLINE F fixed_up_where_rare(const batch<T, F>& x) {
  rare_flags<Kernel, typename F::target> rare;
  rare.include(x.low());
  rare.include(x.high());
  F y = Kernel::evaluate(x.widened());
  if (HALF16_UNLIKELY(F::target::any(rare.raised))) y = fixed_up<Kernel>(x.widened_again(), y);
  return y;
}

// Four at a time, as nearly all are equal.
template <class Kernel, class Numbers, class... A>
HALF16_INLINE void fall_back_where_unequal(Numbers& inner, const Numbers& outer, const A&... a) {
  for (size_t first = 0; first < sizeof inner.items / sizeof inner.items[0]; first += 4) {
    if (__builtin_memcmp(&inner.items[first], &outer.items[first], 4 * sizeof inner.items[0]) == 0) continue;
    for (size_t i = first; i < first + 4; ++i) {
      if (inner.items[i].bits() != outer.items[i].bits()) inner.items[i] = fall_back<Kernel>(a[i]...);
    }
  }
}

template <class Kernel, class Batch, class... A>
HALF16_INLINE Batch with_rounding_test(const A&... a) {
  using F = typename Batch::lanes;
  const estimate<F> y = Kernel::evaluate(lanes_of_argument<F>(a)...);
  const Batch inner(y.inner());
  const Batch outer(y.outer());
  typename F::target::packed_flags open{};
  F::target::flag_unequal(open, inner.low(), outer.low());
  F::target::flag_unequal(open, inner.high(), outer.high());
  if (!HALF16_UNLIKELY(F::target::any(open))) return inner;
  auto results = inner.elements();
  fall_back_where_unequal<Kernel>(results, outer.elements(), elements_of_argument(a)...);
  return Batch(results);
}

template <class T, class Packed>
struct register_elements {
  HALF16_INLINE explicit register_elements(const Packed& x) {
    HALF16_COPY_BYTES(static_cast<void*>(items), &x, sizeof x);
  }
  T items[sizeof(Packed) / sizeof(T)];
};

// The compiler vectorizes a kernel on bits, given a loop of one register's length and arrays that cannot overlap.
template <class Kernel, class T, class Packed, class... A>
HALF16_INLINE void each_of_register(Packed& r, const A&... a) {
  T results[sizeof r / sizeof(T)];
  for (size_t i = 0; i < sizeof r / sizeof(T); ++i) results[i] = as_number<T>(Kernel::evaluate(a.items[i]...));
  HALF16_COPY_BYTES(&r, results, sizeof r);
}

template <class Kernel, class Batch, class... A>
HALF16_INLINE Batch on_bits(const A&... a) {
  using T = typename Batch::number;
  using elements = register_elements<T, typename Batch::packed>;
  typename Batch::packed low{};
  typename Batch::packed high{};
  each_of_register<Kernel, T>(low, elements(a.low())...);
  each_of_register<Kernel, T>(high, elements(a.high())...);
  return {low, high};
}

// A batch, or floats that round to it.
template <class Function, class Batch, class... A>
HALF16_INLINE auto on_batches(const A&... a) {
  using Kernel = typename fastest<Function, typename Batch::target>::kernel;
  using F [[maybe_unused]] = typename Batch::lanes;
  if constexpr (Kernel::kind == method::bits) {
    return on_bits<Kernel, Batch>(a...);
  } else if constexpr (Kernel::kind == method::ranged) {
    return on_ranged_batches<Kernel, Batch>(a...);
  } else if constexpr (Kernel::kind == method::estimate) {
    return with_rounding_test<Kernel, Batch>(a...);
  } else if constexpr (has_rare_inputs<Kernel>) {
    return fixed_up_where_rare<Kernel>(a...);
  } else {
    return Kernel::evaluate(lanes_of_argument<F>(a)...);
  }
}

}  // namespace h16::detail
