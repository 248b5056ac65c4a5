// The test of norm_ties.hpp in floats, for cards whose double is slow. For any p, its equation is the same as
//
//   w (n x - S) - p = (M - b) R - p.
//
// Here p is (M - b) R rounded to float, so that where the equation holds, both sides are usually floats too. Nothing
// rests on that: a number that is not exactly a float becomes a NaN, and then the test decides nothing.
#pragma once

#include "../../exact/gpu_lanes.hpp"
#include "../norm_ties.hpp"

namespace h16::detail {

// a b + c, or a NaN if rounding it down and rounding it up differ.
__device__ inline gpu_float exact_fma(const gpu_float& a, const gpu_float& b, const gpu_float& c) {
  uint32 result = 0;
  asm("{.reg .f32 down, up; .reg .pred is_exact; fma.rm.f32 down, %1, %2, %3; fma.rp.f32 up, %1, %2, %3;"
      "setp.eq.f32 is_exact, down, up; selp.f32 %0, up, 0f7FC00000, is_exact;}"
      : "=r"(result)
      : "r"(uint32(a.part[0])), "r"(uint32(b.part[0])), "r"(uint32(c.part[0])));
  return gpu_float::from_bits(result);
}

template <class Format>
class float_ties {
 public:
  __device__ explicit float_ties(const tie_equation& of_row)
      : count_(exact_float(of_row.count)),
        sum_(exact_float(of_row.sum)),
        root_(exact_float(of_row.root)),
        is_whole_root_(of_row.is_whole_root) {}

  // The ends of an output are finite numbers of Format. If they are neighbours, it tests the midpoint between them.
  template <bool Centers>
  [[nodiscard]] __device__ interval<uint16> narrow(interval<uint16> ends, const gpu_float& x,
                                                   const weight_and_bias<gpu_float, Centers>& at) const {
    if (ends.low + 1 != ends.high && ends.high + 1 != ends.low) return ends;
    const gpu_float midpoint = half_as_float<Format>(ends.low, 0) * 0.5F + half_as_float<Format>(ends.high, 0) * 0.5F;
    gpu_float rise = midpoint;
    if constexpr (Centers) rise = exact_fma(at.bias, -1, midpoint);
    const gpu_float p = rise * root_;
    const gpu_float gap = exact_fma(exact_fma(x, count_, -sum_), at.weight, -p) - exact_fma(rise, root_, -p);
    if (!is_zero(gap) || is_zero(rise)) return ends;
    const uint16 even = ends.low % 2 == 0 ? ends.low : ends.high;
    const uint16 toward_bias = uint32(rise.part[0]) < binary32::sign ? ends.low : ends.high;
    const uint16 result = is_whole_root_ ? even : toward_bias;
    return {result, result};
  }

 private:
  __device__ static gpu_float exact_float(double x) {
    const uint32 bits = bit_cast<uint32>(nearest_float(x));
    return gpu_float::from_bits(widen<binary64, binary32>(bits) == bits_of(x) ? bits : binary32::nan);
  }

  // By its bits, which no flag flushes.
  __device__ static bool is_zero(const gpu_float& x) { return uint32(magnitude(x).part[0]) == 0; }

  gpu_float count_;
  gpu_float sum_;
  gpu_float root_;
  bool is_whole_root_;
};

}  // namespace h16::detail
