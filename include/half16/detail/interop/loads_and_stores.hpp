// CUDA's loads and stores with cache hints, on our types. They call those for its own halves, which every compiler has.
#pragma once

#include "../number/operands.hpp"

// Each joins CUDA's overloads in the global namespace, and is named in ours so that argument-dependent lookup finds it.
// The empty pack lets a program's own template of the same name win.
#define HALF16_LOAD(name)                                                                    \
  template <class T, class... Empty, h16::detail::only_if<h16::detail::is_ours<T>> = 0>      \
  __device__ T name(const T* address, Empty...) {                                            \
    return T(::name(reinterpret_cast<const decltype(h16::detail::as_cuda(T{}))*>(address))); \
  }                                                                                          \
  namespace h16 {                                                                            \
  using ::name;                                                                              \
  }

#define HALF16_STORE(name)                                                              \
  template <class T, class... Empty, h16::detail::only_if<h16::detail::is_ours<T>> = 0> \
  __device__ void name(T* address, h16::detail::ours<T> value, Empty...) {              \
    auto theirs = h16::detail::as_cuda(value);                                          \
    ::name(reinterpret_cast<decltype(theirs)*>(address), theirs);                       \
  }                                                                                     \
  namespace h16 {                                                                       \
  using ::name;                                                                         \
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
