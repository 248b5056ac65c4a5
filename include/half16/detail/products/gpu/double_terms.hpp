// 16-bit numbers as doubles, and what is gathered about them on the way to bound the error of their sums.
#pragma once

#include "../../exact/gpu_lanes.hpp"
#include "../../exact/interval.hpp"
#include "../../exact/sum_error.hpp"
#include "../../exact/units.hpp"
#include "../../executor/gpu/launch.hpp"

namespace h16::detail::gpu_product {

inline constexpr unsigned whole_warp = ~0U;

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
  __device__ static size_summary empty() { return {0, least_word::of_none()}; }

  __device__ void include_size(double x) {
    total += ::fabs(x);
    least.include(uint32(::__double2hiint(x)));
  }
  __device__ void include_square(double x) {
    total = ::__fma_rn(x, x, total);
    least.include(uint32(::__double2hiint(x)));
  }
  __device__ void add(size_summary other) {
    total += other.total;
    least.add(other.least);
  }

  // As total_of_lanes.
  __device__ size_summary of_lanes(int lanes) const {
    least_word all = least;
#pragma unroll
    for (int distance = lanes / 2; distance != 0; distance /= 2) {
      all.add({::__shfl_xor_sync(whole_warp, all.key, distance)});
    }
    return {total_of_lanes(total, lanes), all};
  }

  // A unit of all the values, if none has more than that many bits after its first. That of zeros is kept finite.
  __device__ double unit(int fraction_bits) const {
    const int exponent = int(least.least() >> (binary64::fraction_bits - 32)) - binary64::bias;
    return two_to(::min(exponent, 256) - fraction_bits);
  }

  double total;
  least_word least;
};

// The rounding test. If it passes, this writes the output and returns true. The arguments are those of error_of_sum.
template <class R>
__device__ bool write_if_decided(R* out, double sum, double size, double unit, size_t additions) {
  const auto ends = rounded_ends<format_of<R>>(wide_lane(sum), error_of_sum<wide_lane>(size, unit, additions));
  if (ends.low != ends.high) return false;
  if (out != nullptr) *reinterpret_cast<typename format_of<R>::bits*>(out) = ends.high;
  return true;
}

}  // namespace h16::detail::gpu_product
