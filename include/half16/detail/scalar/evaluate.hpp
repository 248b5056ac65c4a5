// Runs a kernel on single values and on pairs, by the protocol of ../math/kernel.hpp or by a quicker route to the same
// result.
#pragma once

#include "../base/cpu_features.hpp"
#include "../simd/single_lane.hpp"
#include "cuda_intrinsics.hpp"
#include "rounding_test.hpp"

#if HALF16_X86 || HALF16_ARM
#include "cubic_table.hpp"
#endif

namespace h16::detail {

template <class F, class H>
HALF16_INLINE constexpr F to_lane(H x) {
  return F::load(&x);
}
template <class F>
HALF16_INLINE constexpr F to_lane(exact_integer n) {
  return static_cast<typename F::scalar>(n.value);
}
template <class H, class F>
HALF16_INLINE constexpr H from_lane(const F& y) {
  H result{};
  y.store(&result);
  return result;
}

template <class Kernel, class F, class H, class... A>
HALF16_FUNCTION constexpr H through(H x, A... a);

template <class Kernel, class F, class H, class... A>
HALF16_PER_FLAGS HALF16_HOST_DEVICE HALF16_NOINLINE H out_of_line(H x, A... a) {
  return through<Kernel, F>(x, a...);
}

template <class Kernel, class H, class... A>
HALF16_INLINE H fall_back(H x, A... a) {
  return out_of_line<Kernel, wide_lane>(x, a...);
}

// An input such as a mask's -inf needs no double, which is slow on most GPUs.
template <class Kernel, class F, class H>
HALF16_PER_FLAGS HALF16_HOST_DEVICE HALF16_NOINLINE H fix_up_or_fall_back(H x) {
  using rare = rare_inputs<Kernel>;
  const bool fix_up_serves = rare::needs_fix_up(as_raw(x)) && !rare::needs_double(as_raw(x));
  return fix_up_serves ? from_lane<H>(rare::fix_up(to_lane<F>(x), F::nan())) : fall_back<Kernel>(x);
}

// The protocol, in the lane F.
template <class Kernel, class F, class H, class... A>
HALF16_FUNCTION constexpr H through(H x, A... a) {
  using rare = rare_inputs<Kernel>;
  if constexpr (is_wide<F> && rare::has_own_fallback) {
    return rare::template fallback<F>(x, a...);
  } else {
    auto y = Kernel::evaluate(to_lane<F>(x), to_lane<F>(a)...);
    if constexpr (is_wide<F> || !may_fall_back<Kernel, decltype(y)>) {
      // A fallback has no usual path to keep short, and in SASS a fix-up is shorter than a branch around it.
      if constexpr (rare::has_fix_up && (may_fall_back<Kernel, decltype(y)> || HALF16_DEVICE != 0)) {
        value_of(y) = rare::fix_up(to_lane<F>(x), value_of(y));
      } else if constexpr (rare::has_fix_up) {
        if (HALF16_UNLIKELY(rare::needs_fix_up(as_raw(x)).any())) y = rare::fix_up(to_lane<F>(x), y);
      }
      return from_lane<H>(value_of(y));
    } else {
      H result{};
      const int open = store_and_test<Kernel>(y, &result);
      if constexpr (rare::has_fix_up) {
        return HALF16_UNLIKELY(open | rare::needs_fix_up(as_raw(x))) ? fix_up_or_fall_back<Kernel, F>(x) : result;
      } else {
        return HALF16_UNLIKELY(open | rare::needs_double(as_raw(x), as_raw(a)...)) ? fall_back<Kernel>(x, a...)
                                                                                   : result;
      }
    }
  }
}

// From the table of cubics, where the kernel and the target have one.
template <class Kernel, class F, class H, class... A>
HALF16_INLINE H by_cubic_or_kernel(H x, A... a) {
#if HALF16_X86 || HALF16_ARM
  if constexpr (cubics<Kernel>::exist) {
    const cubic_table& table = table_of<Kernel>;
    return HALF16_UNLIKELY(!table.covers(x)) ? out_of_line<Kernel, F>(x) : from_lane<H>(table.at<F>(x));
  } else
#endif
  {
    return through<Kernel, F>(x, a...);
  }
}

template <class Kernel, class... A>
HALF16_FUNCTION constexpr auto on_halves(A... a) {
  if constexpr (intrinsic<Kernel>::exists) {
    if (!at_compile_time()) return intrinsic<Kernel>::one(a...);
  }
  if constexpr (Kernel::kind == method::bits) {
    return Kernel::evaluate(a...);
  } else {
    if (at_compile_time()) return through<Kernel, constant_lane>(a...);
#if HALF16_X86 && !HALF16_FMA
    const bool lacks_fma = known_x86_level<later<void, Kernel>> == x86_level::baseline;
    return HALF16_UNLIKELY(lacks_fma) ? fall_back<Kernel>(a...) : by_cubic_or_kernel<Kernel, fma_lane>(a...);
#else
    return by_cubic_or_kernel<Kernel, usual_lane>(a...);
#endif
  }
}

template <class T>
HALF16_INLINE constexpr pair_or_lanes<T> pair_of(T lo, T hi) {
  return {lo, hi};
}

template <class Kernel, class... A>
HALF16_FUNCTION constexpr auto on_pairs(A... a) {
  if constexpr (intrinsic<Kernel>::exists) {
    if (!at_compile_time()) return intrinsic<Kernel>::two(a...);
  }
  return pair_of(on_halves<Kernel>(a.lo()...), on_halves<Kernel>(a.hi()...));
}

}  // namespace h16::detail
