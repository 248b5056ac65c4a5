// 16-bit numbers as doubles, and what is gathered about them on the way to bound the error of their sums.
#pragma once

#include "../../executor/gpu/launch.hpp"
#include "../../exact/sum_error.hpp"

namespace h16::detail::gpu_product {

inline constexpr unsigned whole_warp = ~0U;

// Of the low (0) or high (1) half of a word. Inline PTX, since --use_fast_math would flush bfloat16's subnormals.
template <class Format>
__device__ HALF16_ALWAYS inline double half_as_double(uint32 word, int half) {
  double x = 0;
  if constexpr (has_range_of_float<Format>) {
    asm("cvt.f64.f32 %0, %1;" : "=d"(x) : "r"(half == 0 ? word << 16 : word & 0xFFFF0000));
  } else {
    asm("cvt.f64.f16 %0, %1;" : "=d"(x) : "h"(uint16(word >> 16 * half)));
  }
  return x;
}

template <class H>
__device__ uint32 read_bits(const H* from) {
  return ::__ldg(reinterpret_cast<const uint16*>(from));
}

template <class H>
__device__ double read_as_double(const H* from) {
  return half_as_double<format_of<H>>(read_bits(from), 0);
}

__device__ inline double minus_zero_double() { return bit_cast<double>(binary64::sign); }

// Each group of that many neighbouring lanes gets its own total.
__device__ inline double total_of_lanes(double x, int lanes) {
#pragma unroll
  for (int distance = lanes / 2; distance != 0; distance /= 2) x += ::__shfl_xor_sync(whole_warp, x, distance);
  return x;
}

// A sum of sizes or of squares, and the least size that is not zero. It has no constructor, to suit shared memory.
struct size_summary {
  __device__ static size_summary empty() { return {0, ~0U}; }

  __device__ void include_size(double x) { add({::fabs(x), key(x)}); }
  __device__ void include_square(double x) { *this = {::__fma_rn(x, x, total), ::umin(least_key, key(x))}; }
  __device__ void add(size_summary other) { *this = {total + other.total, ::umin(least_key, other.least_key)}; }

  // As total_of_lanes.
  __device__ size_summary of_lanes(int lanes) const {
    uint32 least = least_key;
#pragma unroll
    for (int distance = lanes / 2; distance != 0; distance /= 2) {
      least = ::umin(least, ::__shfl_xor_sync(whole_warp, least, distance));
    }
    return {total_of_lanes(total, lanes), least};
  }

  // A power of two that divides all the values, if none has more than that many bits after its first.
  __device__ double unit(int fraction_bits) const {
    const int exponent = int((uint64{least_key} + 1) >> 21) - binary64::bias;
    return bit_cast<double>(binary64::power_of_two(::min(exponent, 256) - fraction_bits));
  }

  // The top word without its sign, and less one, which makes a zero the greatest.
  __device__ static uint32 key(double x) { return 2 * uint32(::__double2hiint(x)) - 1; }

  double total;
  uint32 least_key;
};

// Writes `sum` if that settles the output, and says whether it did. The arguments are those of error_of_sum.
template <class R>
__device__ bool write_if_settled(R* out, double sum, double size, double unit, size_t additions) {
  const each_lane<wide_lane> error(error_of_sum<wide_lane>(size, unit, additions));
  const rounded_sum<R> result = settled<R>(bit_cast<uint64>(sum), error.items[0]);
  if (result.is_settled && out != nullptr) *reinterpret_cast<typename format_of<R>::bits*>(out) = result.bits;
  return result.is_settled;
}

}  // namespace h16::detail::gpu_product
