// A sum of products in floats alone, with nearly twice their precision, for cards whose double is slow.
//
// The sum is high - excess. To add a float p, Knuth's two-sum finds what rounding drops from the new high:
//
//   high' = high + p,   z = high - high',   lost = (p + z) + (high - (high' + z)),   excess' = excess - lost.
//
// 1. high' + lost = high + p exactly. So only excess' errs, and by at most v |excess'|: a subnormal one is exact.
// 2. `size` adds up every |excess'|. Each passes through at most 2^23 additions, which leave over (1 - v)^(2^23) > 0.6
//    of it. So the whole error is at most v size / 0.6, and there is none if size is 0.
// 3. A product of 16-bit numbers has at most 22 bits, and is such a p unless it underflows. A product of floats is p
//    plus what an fma finds that p dropped, and that goes to the excess too.
// 4. A product that has digits below 2^-149 is not added exactly. For floats, the fma of 3 then errs by at most 2^-150.
//    For bfloat16, |p| < 2^-133, so that z and high' + z are exact, and only p + z errs, by as much. include_underflow
//    adds 2^-150 / v to the size for each.
// 5. After an overflow, or a term that is not finite, `lost` is infinite or NaN, and from then on so is the size.
// 6. high starts at -0, and stays there just while all terms are -0. The excess starts at +0 and never becomes -0, so
//    subtracting it changes no zero's sign.
#pragma once

#include "double_terms.hpp"

namespace h16::detail::gpu_product {

// A product adds to the size once or twice. That leaves half of fact 2's additions for renormalizing and joining sums.
inline constexpr size_t longest_compensated_depth = size_t{1} << 21;

// The members are the bits of floats. It has no constructor, to suit shared memory.
struct compensated_sum {
  __device__ static compensated_sum empty() { return {binary32::sign, 0, 0}; }

  template <class Format>
  __device__ void add_product(const gpu_float& x, const gpu_float& y) {
    if constexpr (is_same<Format, binary32>) {
      const gpu_float p = x * y;
      add_exact_product(p, 1);
      make_up_for(fma(x, y, -p));
    } else {
      add_exact_product(x, y);
    }
  }

  __device__ void add(const compensated_sum& other) {
    add_exact_product(value(other.high), 1);
    add_exact_product(value(other.excess), -1);
    size = bits(value(size) + value(other.size));
  }

  // Moves what it can of the excess into high. That keeps the excess small, and the size with it.
  __device__ void renormalize() {
    const gpu_float moved = value(excess);
    excess = 0;
    add_exact_product(moved, -1);
  }

  __device__ void include_underflow(size_t products) { size = bits(fma(float(products), 0x1p-126F, value(size))); }

  [[nodiscard]] __device__ bool is_finite() const { return (size & binary32::magnitude) < binary32::infinity; }

  // For a finite sum. Making it a double errs by u of it, and forming an end of its interval by as much again. The
  // bound's two terms have room for the rest: 2v > 1.1 v / 0.6, and 4u > 1.1 * 2u. The terms were
  // scaled_up as numbers of Format are.
  //
  // If no term has a minus sign, neither has the exact sum. Raising the estimate to its error then starts the interval
  // at +0, which decides a sum that underflows.
  template <class Format, class R>
  __device__ bool write_if_decided(R* out, bool has_minus_signs) const {
    double sum = ::__dsub_rn(widened(high), widened(excess));
    if constexpr (scale_exponent<Format> != 0) sum = ::__dmul_rn(sum, two_to(-scale_exponent<Format>));
    if (size == 0) return gpu_product::write_if_decided(out, sum, 0);
    const double of_size = widened(size) * two_to(-23 - scale_exponent<Format>);
    const double error = ::__fma_rn(::fabs(sum), 4 * double_roundoff, of_size);
    return gpu_product::write_if_decided(out, has_minus_signs ? sum : ::fmax(sum, error), error);
  }

  uint32 high;
  uint32 excess;
  uint32 size;

 private:
  __device__ static gpu_float value(uint32 word) { return gpu_float::from_bits(word); }
  __device__ static uint32 bits(const gpu_float& x) { return uint32(x.part[0]); }
  __device__ static double widened(uint32 word) { return word_as_double<binary32>(word, 0); }

  __device__ void add_exact_product(const gpu_float& x, const gpu_float& y) {
    const gpu_float next = fma(x, y, value(high));
    const gpu_float z = value(high) - next;
    make_up_for(fma(x, y, z) + (value(high) - (next + z)));
    high = bits(next);
  }

  __device__ void make_up_for(const gpu_float& lost) {
    excess = bits(value(excess) - lost);
    // As a float's, the magnitude costs no instruction.
    asm("{.reg .f32 part; abs.f32 part, %1; add.rn.f32 %0, %0, part;}" : "+r"(size) : "r"(excess));
  }
};

}  // namespace h16::detail::gpu_product
