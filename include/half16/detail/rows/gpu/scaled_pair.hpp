// A sum in a pair of floats with an exponent of its own, which stands in for a double where double is slow. The
// operations of double_pair.hpp keep their bounds on floats, with v for u.
//
// Let S be the sum of the sizes of all the terms, and e the greatest exponent among them. Callers see to it that each
// term's pair is under 16, and that S >= 2^(e - 14) unless S is 0.
//
// 1. No pair overflows, as there are at most 2^40 terms. An infinity or a NaN among them makes the sum NaN.
// 2. An addition is off by at most 4 v^2 = 2^-46 of the sizes that it adds.
// 3. Moving a pair to a greater exponent loses only what underflows, or the whole pair if it moves by over 126 places.
//    All such losses together are under 2^40 * 16 * 2^(e - 126) <= 2^-68 S. Making a double of the sum adds u.
// 4. Let the terms have a unit, and S <= 2^46 unit. Then unit >= 2^(e - 60), so nothing but a zero moves that far, or
//    underflows. The only sums that an addition rounds are those of low parts. They are multiples of the unit and under
//    3v S < 2^24 unit, so they are exact too.
//
// So the facts of exact/sum_error.hpp hold as for a double that has 7 bits fewer. Its factor 17/16 has room for 3.
#pragma once

#include "../../exact/double_pair.hpp"
#include "../../exact/gpu_lanes.hpp"

namespace h16::detail {

// 2^k for k <= 127, or 0 where that is no normal float.
__device__ inline gpu_float float_power_or_zero(int k) {
  return gpu_float::from_bits(uint32(::max(k + binary32::bias, 0)) << binary32::fraction_bits);
}

// (high + low) 2^exponent
struct scaled_pair {
  static constexpr int missing_bits = 7;

  __device__ static scaled_pair of(const double_pair<gpu_float>& x, int exponent) {
    return {uint32(x.high.part[0]), uint32(x.low.part[0]), exponent};
  }

  __device__ void operator+=(const scaled_pair& other) {
    const int common = ::max(exponent, other.exponent);
    *this = of(moved_to(common) + other.moved_to(common), common);
  }

  [[nodiscard]] __device__ double in_double() const {
    const quick_lane sum = as_double(::__uint_as_float(high)) + as_double(::__uint_as_float(low));
    return value_of(sum * two_to(exponent));
  }

  // The high part alone. The first product rounds only where the second gives 0.
  [[nodiscard]] __device__ float in_float() const {
    const gpu_float x =
        gpu_float::from_bits(high) * float_power_or_zero(exponent / 2) * float_power_or_zero(exponent - exponent / 2);
    return ::__uint_as_float(uint32(x.part[0]));
  }

  uint32 high = 0;  // These two are the bits of floats.
  uint32 low = 0;
  int exponent = binary64::min_exponent;

 private:
  __device__ double_pair<gpu_float> moved_to(int common) const {
    const gpu_float factor = float_power_or_zero(exponent - common);
    return {gpu_float::from_bits(high) * factor, gpu_float::from_bits(low) * factor};
  }
};

}  // namespace h16::detail
