// CUDA's loads and stores with cache hints, on our types. They call those for its own halves, and for bytes.
#pragma once

#include "../number/operands.hpp"

namespace h16::detail {

template <class T>
inline constexpr bool has_cache_hints = is_ours<T> || is_our_float8<T>;

// The same bits in a type that CUDA's overloads take.
template <class T>
HALF16_INLINE auto as_loadable(T x) {
  if constexpr (is_float8<T>) {
    return x.bits();
  } else {
    return as_cuda(x);
  }
}

template <class T, class Loaded>
HALF16_INLINE T from_loadable(const Loaded& x) {
  if constexpr (is_float8<T>) {
    return T::from_bits(x);
  } else {
    return T(x);
  }
}

}  // namespace h16::detail

// Each joins CUDA's overloads in the global namespace, and is named in ours so that argument-dependent lookup finds it.
// The empty pack lets a program's own template of the same name win.
#define HALF16_LOAD(name)                                                                       \
  template <class T, class... Empty, h16::detail::only_if<h16::detail::has_cache_hints<T>> = 0> \
  __device__ T name(const T* address, Empty...) {                                               \
    using theirs = decltype(h16::detail::as_loadable(T{}));                                     \
    return h16::detail::from_loadable<T>(::name(reinterpret_cast<const theirs*>(address)));     \
  }                                                                                             \
  namespace h16 {                                                                               \
  using ::name;                                                                                 \
  }

#define HALF16_STORE(name)                                                                      \
  template <class T, class... Empty, h16::detail::only_if<h16::detail::has_cache_hints<T>> = 0> \
  __device__ void name(T* address, h16::detail::ours<T> value, Empty...) {                      \
    auto theirs = h16::detail::as_loadable(value);                                              \
    ::name(reinterpret_cast<decltype(theirs)*>(address), theirs);                               \
  }                                                                                             \
  namespace h16 {                                                                               \
  using ::name;                                                                                 \
  }

// NOLINTBEGIN(bugprone-reserved-identifier)
HALF16_LOAD(__ldg)
HALF16_LOAD(__ldca)
HALF16_LOAD(__ldcg)
HALF16_LOAD(__ldcs)
HALF16_LOAD(__ldlu)
HALF16_LOAD(__ldcv)
HALF16_STORE(__stwb)
HALF16_STORE(__stcg)
HALF16_STORE(__stcs)
HALF16_STORE(__stwt)
// NOLINTEND(bugprone-reserved-identifier)
#undef HALF16_STORE
#undef HALF16_LOAD
