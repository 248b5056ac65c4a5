// The elements of a row that one thread holds in its registers, and their extent.
#pragma once

#include "../../exact/gpu_lanes.hpp"
#include "../../exact/units.hpp"
#include "../../executor/gpu/row_layout.hpp"
#include "../softmax_stages.hpp"

namespace h16::detail {

// An operation on rows keeps four chunks in each thread's registers.
using tile_layout = row_layout<4>;
using tile_fragment = tile_layout::fragment;
inline constexpr int elements_in_fragment = tile_layout::elements;

template <class Format>
__device__ gpu_float float_at(const tile_fragment& x, int k) {
  return half_as_float<Format>(x.words[k / 2], k % 2);
}

// In PTX, or nvcc would pick the word by its index, and so keep them all in memory.
__device__ inline void replace_element(tile_fragment& x, int k, uint16 bits) {
  const uint32 order = k % 2 == 0 ? 0x3254 : 0x5410;
#pragma unroll
  for (int j = 0; j < elements_in_fragment / 2; ++j) {
    asm("{.reg .pred is_it; setp.eq.u32 is_it, %1, %2; @is_it prmt.b32 %0, %0, %3, %4;}"
        : "+r"(x.words[j])
        : "r"(k >> 1), "r"(j), "r"(uint32{bits}), "r"(order));
  }
}

template <class Extent>
__device__ void include_fragment(Extent& extent, const tile_fragment& x) {
#pragma unroll
  for (int k = 0; k < elements_in_fragment; ++k) extent.include(uint16(x.words[k / 2] >> k % 2 * 16));
}

// A GPU has few 16-bit instructions. These two extents come from one or two of the elements, which floats find sooner.
template <class Format>
__device__ void include_fragment(least_magnitude<Format>& extent, const tile_fragment& x) {
  least_word found = least_word::of_none();
#pragma unroll
  for (int k = 0; k < elements_in_fragment; ++k) found.include(uint32(float_at<Format>(x, k).part[0]));
  extent.include(round_to<Format>(::__uint_as_float(found.least())));
}

template <class Format>
__device__ void include_fragment(unmasked_range<Format>& extent, const tile_fragment& x) {
  uint32 greatest = binary32::sign | binary32::infinity;
  uint32 least = binary32::nan;
#pragma unroll
  for (int k = 0; k < elements_in_fragment; ++k) {
    const gpu_float element = float_at<Format>(x, k);
    greatest = greater_or_nan(greatest, uint32(element.part[0]));
    least = lesser_number(least, uint32(fma(element, gpu_float(), element).part[0]));  // A mask becomes NaN.
  }
  extent.include(round_to<Format>(::__uint_as_float(greatest)));
  if ((least & binary32::magnitude) < binary32::infinity) extent.include(round_to<Format>(::__uint_as_float(least)));
}

}  // namespace h16::detail
