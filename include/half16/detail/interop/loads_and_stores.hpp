// CUDA's loads and stores with cache hints, on our types. The 16-bit ones call those for CUDA's own halves, which every
// compiler has. The float8 use PTX, since clang lacks most of the overloads for bytes.
#pragma once

#include "../number/operands.hpp"

namespace h16::detail {

template <class T>
inline constexpr bool has_cache_hints = is_ours<T> || is_our_float8<T>;

}  // namespace h16::detail

// Each joins CUDA's overloads in the global namespace, and is named in ours so that argument-dependent lookup finds it.
#define HALF16_LOAD(name, hint)                                                                \
  template <class T, h16::detail::only_if<h16::detail::has_cache_hints<T>> = 0>                \
  __device__ T name(const T* address) {                                                        \
    if constexpr (h16::detail::is_float8<T>) {                                                 \
      unsigned byte = 0;                                                                       \
      asm volatile("ld.global." hint ".u8 %0, [%1];" : "=r"(byte) : "l"(address) : "memory");  \
      return T::from_bits(h16::detail::uint8(byte));                                           \
    } else {                                                                                   \
      return T(::name(reinterpret_cast<const decltype(h16::detail::as_cuda(T{}))*>(address))); \
    }                                                                                          \
  }                                                                                            \
  namespace h16 {                                                                              \
  using ::name;                                                                                \
  }

#define HALF16_STORE(name, hint)                                                                                \
  template <class T, h16::detail::only_if<h16::detail::has_cache_hints<T>> = 0>                                 \
  __device__ void name(T* address, h16::detail::ours<T> value) {                                                \
    if constexpr (h16::detail::is_float8<T>) {                                                                  \
      asm volatile("st.global." hint ".u8 [%0], %1;" : : "l"(address), "r"(unsigned{value.bits()}) : "memory"); \
    } else {                                                                                                    \
      auto theirs = h16::detail::as_cuda(value);                                                                \
      ::name(reinterpret_cast<decltype(theirs)*>(address), theirs);                                             \
    }                                                                                                           \
  }                                                                                                             \
  namespace h16 {                                                                                               \
  using ::name;                                                                                                 \
  }

// NOLINTBEGIN(bugprone-reserved-identifier)
HALF16_LOAD(__ldg, "nc")
HALF16_LOAD(__ldca, "ca")
HALF16_LOAD(__ldcg, "cg")
HALF16_LOAD(__ldcs, "cs")
HALF16_LOAD(__ldlu, "lu")
HALF16_LOAD(__ldcv, "cv")
HALF16_STORE(__stwb, "wb")
HALF16_STORE(__stcg, "cg")
HALF16_STORE(__stcs, "cs")
HALF16_STORE(__stwt, "wt")
// NOLINTEND(bugprone-reserved-identifier)
#undef HALF16_STORE
#undef HALF16_LOAD
