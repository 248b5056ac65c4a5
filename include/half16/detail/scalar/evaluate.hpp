// Runs a kernel on single values and on pairs, by the best means that the target has.
#pragma once

#include "../base/cpu_features.hpp"
#include "../simd/single_lane.hpp"
#include "cuda_intrinsics.hpp"
#include "ranged_call.hpp"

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
  const bool is_beyond = Kernel::unusual(as_raw(x)) && !Kernel::rare(as_raw(x));
  return is_beyond ? from_lane<H>(Kernel::fix_up(to_lane<F>(x), F::nan())) : fall_back<Kernel>(x);
}

template <class Kernel, class F, class H, class... A>
HALF16_INLINE constexpr H through_ranged(H x, A... a) {
  if constexpr (is_wide<F> && Kernel::has_last_step) {
    return Kernel::template fallback<F>(x, a...);
  } else {
    auto y = Kernel::evaluate(to_lane<F>(x), to_lane<F>(a)...);
    if constexpr (is_wide<F>) {
      if constexpr (Kernel::has_fix_up) value_of(y) = Kernel::fix_up(to_lane<F>(x), value_of(y));
      return from_lane<H>(value_of(y));
    } else {
      H result{};
      const int open = store_and_test<Kernel>(y, &result);
      if constexpr (Kernel::has_fix_up) {
        return HALF16_UNLIKELY(open | Kernel::unusual(as_raw(x))) ? fix_up_or_fall_back<Kernel, F>(x) : result;
      } else {
        return HALF16_UNLIKELY(open | Kernel::rare(as_raw(x), as_raw(a)...)) ? fall_back<Kernel>(x, a...) : result;
      }
    }
  }
}

template <class Kernel, class F, class H, class... A>
HALF16_INLINE constexpr H through_lanes(H x, A... a) {
  const auto y = Kernel::evaluate(to_lane<F>(x), to_lane<F>(a)...);
  if constexpr (has_rare_inputs<Kernel> && HALF16_DEVICE != 0) {
    return from_lane<H>(fixed_up<Kernel>(to_lane<F>(x), y));  // In SASS this is shorter than a branch around it.
  } else if constexpr (has_rare_inputs<Kernel>) {
    rare_flags<Kernel> rare;
    rare.include(x.bits());
    return from_lane<H>(HALF16_UNLIKELY(rare.raised) ? fixed_up<Kernel>(to_lane<F>(x), y) : y);
  } else if constexpr (Kernel::kind == method::lanes) {
    return from_lane<H>(y);
  } else if constexpr (is_wide<F>) {
    return from_lane<H>(y.value);
  } else {
    const H inner = from_lane<H>(y.inner());
    return HALF16_UNLIKELY(inner.bits() != from_lane<H>(y.outer()).bits()) ? fall_back<Kernel>(x, a...) : inner;
  }
}

template <class Kernel, class F, class H, class... A>
HALF16_FUNCTION constexpr H through(H x, A... a) {
  if constexpr (Kernel::kind == method::ranged) {
    return through_ranged<Kernel, F>(x, a...);
  } else {
    return through_lanes<Kernel, F>(x, a...);
  }
}

// From the table of pieces, where the kernel and the target have one.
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
