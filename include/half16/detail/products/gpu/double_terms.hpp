// The factors as doubles, and what is gathered about them on the way to bound the error of their sums.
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
  return ::__ldg(reinterpret_cast<const typename format_of<H>::bits*>(from));
}

// Of element i of a word, which holds one float or two 16-bit numbers.
template <class Format>
__device__ HALF16_ALWAYS inline double word_as_double(uint32 word, [[maybe_unused]] int i) {
  if constexpr (is_same<Format, binary32>) {
    double x = 0;
    asm("cvt.f64.f32 %0, %1;" : "=d"(x) : "r"(word));  // --use_fast_math would flush a cast.
    return x;
  } else {
    return half_as_double<Format>(word, i);
  }
}

template <class Format>
__device__ HALF16_ALWAYS inline gpu_float word_as_float(uint32 word, [[maybe_unused]] int i) {
  if constexpr (is_same<Format, binary32>) {
    return gpu_float::from_bits(word);
  } else {
    return half_as_float<Format>(word, i);
  }
}

// Whether a product can have digits below the least float. Those of half16 are multiples of 2^-48.
template <class Format>
inline constexpr bool can_underflow = 2 * Format::unit_exponent < binary32::unit_exponent;

// Sums in float scale the left factor of each product up by this power of two, if products can underflow. What they
// then lose is far below the least float. Scaling is exact, unless it overflows, which leaves that sum to double.
template <class Format>
inline constexpr int scale_exponent = can_underflow<Format> ? 48 : 0;

template <class Format>
__device__ HALF16_ALWAYS inline gpu_float scaled_up(const gpu_float& x) {
  return can_underflow<Format> ? x * gpu_float::from_bits(binary32::power_of_two(scale_exponent<Format>)) : x;
}

template <class H>
__device__ double read_as_double(const H* from) {
  return word_as_double<format_of<H>>(read_bits(from), 0);
}

__device__ inline double minus_zero_double() { return bit_cast<double>(binary64::sign); }

// Each group of that many neighbouring lanes gets its own total.
__device__ inline double total_of_lanes(double x, int lanes) {
#pragma unroll
  for (int distance = lanes / 2; distance != 0; distance /= 2) x += ::__shfl_xor_sync(whole_warp, x, distance);
  return x;
}

// A sum of sizes or of squares, and what gives a unit of the values, which have at most FractionBits bits after their
// first. It has no constructor, to suit shared memory.
template <int FractionBits>
struct size_summary {
  // Floats often use few of their bits, as integers and widened 16-bit numbers do. The ulp of the least would then be
  // too small a unit to show any sum exact, so the bits in use are gathered as well.
  static constexpr bool gathers_fractions = FractionBits == binary32::fraction_bits;

  __device__ static size_summary empty() { return {0, least_word::of_none(), 0}; }

  __device__ void include_size(double x) {
    total += ::fabs(x);
    include_unit(x);
  }
  __device__ void include_square(double x) {
    total = ::__fma_rn(x, x, total);
    include_unit(x);
  }
  __device__ void add(size_summary other) {
    total += other.total;
    least.add(other.least);
    if constexpr (gathers_fractions) fractions |= other.fractions;
  }

  // As total_of_lanes.
  __device__ size_summary of_lanes(int lanes) const {
    size_summary all = *this;
#pragma unroll
    for (int distance = lanes / 2; distance != 0; distance /= 2) {
      all.least.add({::__shfl_xor_sync(whole_warp, all.least.key, distance)});
      if constexpr (gathers_fractions) all.fractions |= ::__shfl_xor_sync(whole_warp, all.fractions, distance);
    }
    all.total = total_of_lanes(total, lanes);
    return all;
  }

  // Each value is a multiple of its binade over 2^used, and no binade is below the least one. The unit of zeros is kept
  // finite.
  __device__ double unit() const {
    const int exponent = int(least.least() >> (binary64::fraction_bits - 32)) - binary64::bias;
    int used = FractionBits;
    if constexpr (gathers_fractions) used -= ::__ffs(int(fractions | binary32::least_normal)) - 1;
    return two_to(::min(exponent, 256) - used);
  }

  __device__ void include_unit(double x) {
    least.include(uint32(::__double2hiint(x)));
    if constexpr (gathers_fractions)
      fractions |= uint32(bit_cast<uint64>(x) >> (binary64::fraction_bits - FractionBits));
  }

  double total;
  least_word least;
  uint32 fractions;  // Its low FractionBits are those that any value has set.
};

template <class H>
using factor_summary = size_summary<format_of<H>::fraction_bits>;

// The rounding test. If it passes, this writes the output and returns true.
template <class R>
__device__ bool write_if_decided(R* out, double sum, const wide_lane& error) {
  const auto ends = rounded_ends<format_of<R>>(wide_lane(sum), error);
  if (ends.low != ends.high) return false;
  if (out != nullptr) *reinterpret_cast<typename format_of<R>::bits*>(out) = ends.high;
  return true;
}

}  // namespace h16::detail::gpu_product
