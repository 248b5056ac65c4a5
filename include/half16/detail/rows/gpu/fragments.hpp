// The elements of a row that one thread holds in its registers, and their extent.
#pragma once

#include "../../exact/gpu_lanes.hpp"
#include "../../exact/units.hpp"
#include "../../executor/gpu/row_layout.hpp"
#include "../softmax_pairs.hpp"

namespace h16::detail {

template <class Format, int Elements>
using fragment_in = row_fragment<typename Format::bits, Elements>;

template <class Format, int Elements>
__device__ gpu_float float_at(const fragment_in<Format, Elements>& x, int k) {
  if constexpr (is_same<Format, binary32>) {
    return gpu_float::from_bits(x.words[k]);
  } else {
    return half_as_float<Format>(x.words[k / 2], k % 2);
  }
}

template <class Format, int Elements>
__device__ quick_lane double_at(const fragment_in<Format, Elements>& x, int k) {
  if constexpr (is_same<Format, binary32>) {
    return as_double(::__uint_as_float(x.words[k]));
  } else {
    return half_as_double<Format>(x.words[k / 2], k % 2);
  }
}

// In PTX, or nvcc would pick the word by its index, and so keep them all in memory.
template <class Bits, int Elements>
__device__ void replace_element(row_fragment<Bits, Elements>& x, int k, Bits bits) {
  constexpr int in_word = sizeof(Bits) == 2 ? 2 : 1;
  const uint32 order = in_word == 1 ? 0x7654 : k % 2 == 0 ? 0x3254 : 0x5410;
#pragma unroll
  for (int j = 0; j < Elements / in_word; ++j) {
    asm("{.reg .pred is_it; setp.eq.u32 is_it, %1, %2; @is_it prmt.b32 %0, %0, %3, %4;}"
        : "+r"(x.words[j])
        : "r"(unsigned(k) / in_word), "r"(j), "r"(uint32{bits}), "r"(order));
  }
}

// Of a float that Format holds.
template <class Format>
__device__ typename Format::bits bits_in_format(uint32 x) {
  if constexpr (is_same<Format, binary32>) {
    return x;
  } else {
    return round_to<Format>(::__uint_as_float(x));
  }
}

// A GPU has few 16-bit instructions. These two extents come from one or two of the elements, which floats find sooner.
template <class Format, int Elements>
__device__ void include_fragment(least_magnitude<Format>& extent, const fragment_in<Format, Elements>& x) {
  least_word found = least_word::of_none();
#pragma unroll
  for (int k = 0; k < Elements; ++k) found.include(uint32(float_at<Format>(x, k).part[0]));
  extent.include(bits_in_format<Format>(found.least()));
}

template <class Format, int Elements>
__device__ void include_fragment(unmasked_range<Format>& extent, const fragment_in<Format, Elements>& x) {
  uint32 greatest = binary32::sign | binary32::infinity;
  uint32 least = binary32::nan;
#pragma unroll
  for (int k = 0; k < Elements; ++k) {
    const gpu_float element = float_at<Format>(x, k);
    greatest = greater_or_nan(greatest, uint32(element.part[0]));
    least = lesser_number(least, uint32(fma(element, gpu_float(), element).part[0]));  // A mask becomes NaN.
  }
  extent.include(bits_in_format<Format>(greatest));
  if ((least & binary32::magnitude) < binary32::infinity) extent.include(bits_in_format<Format>(least));
}

}  // namespace h16::detail
