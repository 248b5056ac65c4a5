// The detour through float for CPU arrays. Blocks are widened and narrowed in SIMD, so the time is the C library's.
#pragma once

#include <algorithm>
#include <cstddef>

#include <half16/array.hpp>

#include "common/through_float.hpp"

namespace through_float {

constexpr std::size_t block_length = 1024;

template <float (*Function)(float)>
void apply(const h16::half16* in, h16::half16* out, std::size_t n) {
  for (std::size_t start = 0; start < n; start += block_length) {
    const std::size_t length = std::min(block_length, n - start);
    float x[block_length];
    h16::convert(in + start, x, length);
    std::transform(x, x + length, x, [](float value) { return Function(value); });
    h16::convert(x, out + start, length);
  }
}

template <float (*Function)(float, float)>
void apply_binary(const h16::half16* a, const h16::half16* b, h16::half16* out, std::size_t n) {
  for (std::size_t start = 0; start < n; start += block_length) {
    const std::size_t length = std::min(block_length, n - start);
    float x[block_length];
    float y[block_length];
    h16::convert(a + start, x, length);
    h16::convert(b + start, y, length);
    std::transform(x, x + length, y, x, Function);
    h16::convert(x, out + start, length);
  }
}

}  // namespace through_float
