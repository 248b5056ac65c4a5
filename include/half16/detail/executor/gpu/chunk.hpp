// Neighbouring elements that a thread moves with one instruction.
#pragma once

#include "../../base/traits.hpp"

namespace h16::detail {

template <class T, int Length>
struct chunk {
  static constexpr size_t bytes = sizeof(T) * Length;

  using word = conditional<bytes == 16, uint4, conditional<bytes == 8, uint2, conditional<bytes == 4, uint32, uint16>>>;

  __device__ T operator[](int i) const { return items[i]; }

  // Inline PTX, since nvcc splits up some stores of a vector.
  __device__ void store(T* to) const {
    const auto w = bit_cast<word>(*this);
    [[maybe_unused]] const size_t address = __cvta_generic_to_global(to);
    if constexpr (bytes == 16) {
      asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(address), "r"(w.x), "r"(w.y), "r"(w.z), "r"(w.w)
                   : "memory");
    } else if constexpr (bytes == 8) {
      asm volatile("st.global.v2.u32 [%0], {%1, %2};" ::"l"(address), "r"(w.x), "r"(w.y) : "memory");
    } else {
      *reinterpret_cast<word*>(to) = w;
    }
  }

  T items[size_t{Length}];
};

}  // namespace h16::detail
