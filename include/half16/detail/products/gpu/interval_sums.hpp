// Sums of products in floats that are rounded down and rounded up, so that the exact sum lies between them. They need
// no norm, and so suit lines of any range. Their members are the bits of floats, and their instructions keep subnormal
// numbers under any flags.
//
// The terms go in groups: next_group() gives an empty sum, add_product fills that, and add takes it in.
#pragma once

#include "double_terms.hpp"

namespace h16::detail::gpu_product {

// `low` has every operation rounded down, and `high` every one rounded up.
//
// 1. If all terms are finite, then low <= exact <= high, even after an underflow or an overflow.
// 2. An overflow can make low -infinity, and high +infinity, but not the reverse. So if the exact sum is +infinity,
//    then high is too, and low is that or NaN. Likewise for -infinity. Both are NaN just when the exact sum is.
// 3. Rounding up gives a sum of zero the sign that rounding to nearest does. If high and the exact sum are both zero,
//    then no operation erred, and they have the same sign. Rounding down makes x - x = -0, so a low of zero takes the
//    sign of high, which is negative only in that case.
//
// Each addition can part the ends by an ulp. With k terms in about sqrt(k) groups, the ends of a sum that does not
// cancel are some 2 sqrt(k) floats apart, where neighbouring bfloat16 are 65,536.
struct interval_sum {
  [[nodiscard]] __device__ static interval_sum next_group() { return {}; }

  // x y + z
  __device__ static interval_sum around(const gpu_float& x, const gpu_float& y, interval_sum z) {
    asm("fma.rm.f32 %0, %1, %2, %0;" : "+r"(z.low) : "r"(uint32(x.part[0])), "r"(uint32(y.part[0])));
    asm("fma.rp.f32 %0, %1, %2, %0;" : "+r"(z.high) : "r"(uint32(x.part[0])), "r"(uint32(y.part[0])));
    return z;
  }

  __device__ void add_product(const gpu_float& x, const gpu_float& y) { *this = around(x, y, *this); }
  __device__ void add(const interval_sum& other) {
    asm("add.rm.f32 %0, %0, %1;" : "+r"(low) : "r"(other.low));
    asm("add.rp.f32 %0, %0, %1;" : "+r"(high) : "r"(other.high));
  }

  uint32 low = binary32::sign;
  uint32 high = binary32::sign;
};

// The rounding test, once the bias is added, which may be null. Returns whether it wrote the output.
template <class H, class R>
static __device__ HALF16_NOINLINE bool round_interval(R* out, interval_sum sum, const H* bias) {
  if (bias != nullptr) sum.add_product(word_as_float<format_of<H>>(read_bits(bias), 0), 1);
  if ((sum.low & binary32::magnitude) == 0) sum.low = sum.high & binary32::sign;

  const auto is_nan = [](uint32 end) { return (end & binary32::magnitude) > binary32::infinity; };
  const auto rounded = [](uint32 end) {
    return narrow<format_of<R>, binary64>(bit_cast<uint64>(word_as_double<binary32>(end, 0)));
  };
  const auto high = rounded(sum.high);
  if (is_nan(sum.low) != is_nan(sum.high) || (!is_nan(sum.low) && rounded(sum.low) != high)) return false;
  *reinterpret_cast<typename format_of<R>::bits*>(out) = high;
  return true;
}

// M, which is at least the sum of the sizes of the products.
struct size_bound {
  [[nodiscard]] __device__ static size_bound next_group() { return {}; }

  __device__ void add_product(const gpu_float& x, const gpu_float& y) {
    asm("{.reg .f32 a, b; abs.f32 a, %1; abs.f32 b, %2; fma.rp.f32 %0, a, b, %0;}"
        : "+r"(total)
        : "r"(uint32(x.part[0])), "r"(uint32(y.part[0])));
  }
  __device__ void add(const size_bound& other) { asm("add.rp.f32 %0, %0, %1;" : "+r"(total) : "r"(other.total)); }

  uint32 total = 0;
};

// An interval with nearly twice the digits, for outputs that are floats. The products p and their M are both scaled_up.
// Each p is added to a float s that starts at the anchor 4M, and an interval_sum gathers what the rounding drops:
//
//   s' = s + p, rounded to nearest,   q = s - s',   so that   the sum of the p = (s - 4M) + the sum of the (p + q).
//
// 1. s itself is a float, so the rounding errs by at most |p|, and |s' - s| <= 2 |p|.
// 2. So before p is added, s >= 4M - 2 (M - |p|) >= 4 |p|. Then s' is within a factor of two of s, and by Sterbenz's
//    lemma q is exact. So is s - 4M, since 2M <= s <= 6M.
// 3. Both differences are rounded down, which only makes their zeros -0. Adding that changes no other zero, so fact 3
//    of interval_sum holds for the whole sum.
// 4. After an overflow, or a term that is not finite, s stays infinite or NaN.
template <class Format>
struct anchored_interval {
  __device__ static anchored_interval above(size_bound sizes) {
    const auto start = uint32(scaled_up<Format>(gpu_float::from_bits(sizes.total) * 4).part[0]);
    return {start, start, {}};
  }
  [[nodiscard]] __device__ anchored_interval next_group() const { return {anchor, running, {}}; }

  __device__ void add_product(const gpu_float& x, const gpu_float& y) {
    const gpu_float scaled = scaled_up<Format>(x);
    const auto next = uint32(fma(scaled, y, gpu_float::from_bits(running)).part[0]);
    const uint32 q = difference(running, next);
    dropped.add(interval_sum::around(scaled, y, {q, q}));
    running = next;
  }
  __device__ void add(const anchored_interval& group) {
    running = group.running;
    dropped.add(group.dropped);
  }

  __device__ static uint32 difference(uint32 a, uint32 b) {
    asm("sub.rm.f32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
  }

  uint32 anchor;
  uint32 running;  // s
  interval_sum dropped;
};

// Of x and its neighbour on the side of `other`, the one whose last bit is set. No float or midpoint of floats is such
// a double, or lies between the two. So nothing beyond x on that side rounds to a float that is short of this one's.
__device__ inline double odd_toward(double x, double other) {
  const auto bits = bit_cast<uint64>(x);
  if (x == 0) return bit_cast<double>((bit_cast<uint64>(other) & binary64::sign) | 1);
  return bit_cast<double>(((x < other) == (x > 0) ? bits : bits - 1) | 1);
}

// Up to the first operation that errs, both ends are equal, and from then on neither is the exact sum. So ends that
// differ may move inward. That decides a sum whose largest terms make a midpoint, as those of softmaxes often do.
template <class H>
static __device__ HALF16_NOINLINE bool round_interval(float* out, anchored_interval<format_of<H>> sum, const H* bias) {
  if ((sum.running & binary32::magnitude) >= binary32::infinity) return false;
  const auto unscaled = [](uint32 word) {
    return ::__dmul_rn(word_as_double<binary32>(word, 0), two_to(-scale_exponent<format_of<H>>));
  };
  const double kept = unscaled(sum.difference(sum.running, sum.anchor));
  const double added = bias == nullptr ? minus_zero_double() : read_as_double(bias);
  const double low = ::__dadd_rd(::__dadd_rd(kept, unscaled(sum.dropped.low)), added);
  const double high = ::__dadd_ru(::__dadd_ru(kept, unscaled(sum.dropped.high)), added);
  const auto ends = rounded_ends<binary32>(low < high ? interval<double>{odd_toward(low, high), odd_toward(high, low)}
                                                      : interval<double>{high, high});
  if (ends.low != ends.high) return false;
  *reinterpret_cast<uint32*>(out) = ends.high;
  return true;
}

}  // namespace h16::detail::gpu_product
