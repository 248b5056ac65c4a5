// Walks arrays a block at a time.
#pragma once

#include <cstring>

#include "isa.hpp"

namespace h16::detail {

// A multiple of every target's lane count.
inline constexpr size_t block_size = 32;

struct block_loop {
  template <class F, class Step, class Out, class... In>
  HALF16_HOST_INLINE static void run(Step step, size_t n, Out* out, const In*... in) {
    static_assert(block_size % F::size == 0);
    for (size_t i = 0; i < n; i += F::size) step.template run<F>(out + i, (in + i)...);
  }
};

// The end of an array, filled up to a block with zeros.
template <class T>
struct padded {
  HALF16_HOST_INLINE padded(const T* from, size_t count) {
    std::memcpy(static_cast<void*>(items), from, count * sizeof(T));
  }
  HALF16_HOST_INLINE const T* data() const { return items; }

  T items[block_size]{};
};

// step.run<F>(out, in...) does F::size elements, and reads its inputs before it writes. The last few elements go
// through buffers, so that no byte outside the arrays is touched.
template <class Step, class Out, class... In>
HALF16_HOST_FUNCTION void map_blocks(isa set, Step step, size_t n, Out* out, const In*... in) {
  const size_t rest = set == isa::scalar ? 0 : n % block_size;
  const size_t whole = n - rest;
  if (whole != 0) run_on<block_loop>(set, step, whole, out, in...);
  if (rest != 0) {
    Out last[block_size]{};
    run_on<block_loop>(set, step, block_size, &last[0], padded<In>(in + whole, rest).data()...);
    std::memcpy(static_cast<void*>(out + whole), last, rest * sizeof(Out));
  }
}

}  // namespace h16::detail
