// Lanes of double for each array target. doubles_of<Target> is a target of `floats` too, with half the width.
#pragma once

#include "../format/wide_integer.hpp"
#include "single_lane.hpp"

#if HALF16_X86
#include "avx2.hpp"
#include "avx512.hpp"
#endif

namespace h16::detail {

template <class Target>
struct doubles_of;

#if HALF16_X86

#define HALF16_AVX __attribute__((target("avx2,fma,f16c"))) HALF16_FUNCTION static
#define HALF16_REG "x"
#define HALF16_FLAG "x"
template <>
struct doubles_of<avx2> {
  using single = avx2;
  using word = uint64 __attribute__((vector_size(32)));
  using mask = word;

#include "avx_double_members.hpp"

  HALF16_AVX void select(word& r, const mask& m, const word& a, const word& b) {
    __asm__("vblendvpd" HALF16_OPERANDS_4 : "=x"(r) : "x"(b), "x"(a), "x"(m));
  }
  HALF16_AVX uint32 lane_bits(const mask& m) {
    uint32 signs = 0;
    __asm__("vmovmskpd" HALF16_OPERANDS_2 : "=r"(signs) : "x"(m));
    return signs;
  }
};
#undef HALF16_FLAG
#undef HALF16_REG
#undef HALF16_AVX

#define HALF16_AVX __attribute__((target("avx2,fma,f16c,avx512f,avx512bw,avx512dq,avx512vl"))) HALF16_FUNCTION static
#define HALF16_REG "v"
#define HALF16_FLAG "k"
template <>
struct doubles_of<avx512> {
  using single = avx512;
  using word = uint64 __attribute__((vector_size(64)));
  using mask = uint8;

#include "avx_double_members.hpp"

  HALF16_AVX void select(word& r, const mask& m, const word& a, const word& b) {
    __asm__("vblendmpd {%2, %1, %0%{%3%}|%0%{%3%}, %1, %2}" : "=v"(r) : "v"(b), "v"(a), "Yk"(m));
  }
  HALF16_AVX uint32 lane_bits(const mask& m) { return m; }
};
#undef HALF16_FLAG
#undef HALF16_REG
#undef HALF16_AVX

#elif HALF16_ARM

template <>
struct doubles_of<neon> {
  using scalar = double;
  using word = uint64 __attribute__((vector_size(16)));
  using mask = word;
  static constexpr int width = 2;

  HALF16_INLINE static void splat(word& r, uint64 pattern) { r = word{} + pattern; }
  HALF16_INLINE static void broadcast(word& r, uint64 pattern) { splat(r, pattern); }

#define HALF16_NEON(name, mnemonic, first, second)                                \
  HALF16_INLINE static void name(word& r, const word& a, const word& b) {         \
    __asm__(mnemonic " %0.2d, %1.2d, %2.2d" : "=w"(r) : "w"(first), "w"(second)); \
  }
  HALF16_NEON(add, "fadd", a, b)
  HALF16_NEON(sub, "fsub", a, b)
  HALF16_NEON(mul, "fmul", a, b)
  HALF16_NEON(div, "fdiv", a, b)
  HALF16_NEON(min, "fmin", a, b)
  HALF16_NEON(max, "fmax", a, b)
  HALF16_NEON(less, "fcmgt", b, a)
  HALF16_NEON(less_equal, "fcmge", b, a)
  HALF16_NEON(equal, "fcmeq", a, b)
#undef HALF16_NEON

  HALF16_INLINE static void fma(word& a, const word& b, const word& c) {
    word sum = c;
    __asm__("fmla %0.2d, %1.2d, %2.2d" : "+w"(sum) : "w"(a), "w"(b));
    a = sum;
  }
  HALF16_INLINE static void fnma(word& a, const word& b, const word& c) {
    word sum = c;
    __asm__("fmls %0.2d, %1.2d, %2.2d" : "+w"(sum) : "w"(a), "w"(b));
    a = sum;
  }
  HALF16_INLINE static void select(word& r, const mask& m, const word& a, const word& b) { r = (m & a) | (~m & b); }
  HALF16_INLINE static uint32 lane_bits(const mask& m) { return uint32((m[0] & 1) | (m[1] & 2)); }
  HALF16_INLINE static void sqrt(word& r, const word& a) { __asm__("fsqrt %0.2d, %1.2d" : "=w"(r) : "w"(a)); }

  HALF16_INLINE static uint64 total(const word& a) {
    word sum{};
    __asm__("faddp %d0, %1.2d" : "=w"(sum) : "w"(a));
    return sum[0];
  }

  HALF16_INLINE static void to_floats(neon::word& r, const word& low, const word& high) {
    __asm__("fcvtn %0.2s, %1.2d\n\tfcvtn2 %0.4s, %2.2d" : "=&w"(r) : "w"(low), "w"(high));
  }
  HALF16_INLINE static void from_floats(word& low, word& high, const neon::word& a) {
    __asm__("fcvtl %0.2d, %1.2s" : "=w"(low) : "w"(a));
    __asm__("fcvtl2 %0.2d, %1.4s" : "=w"(high) : "w"(a));
  }
};

#endif

// A loop over the registers would keep them in memory, even if it were unrolled.
template <class Target, int... Part, class D>
HALF16_INLINE void set_nearest_floats(floats<Target, Part...>& r, const D& x) {
  (D::target::to_floats(r.part[Part], x.part[2 * Part], x.part[2 * Part + 1]), ...);
}

// The way back from as_doubles, rounded to nearest. Under FTZ a subnormal float becomes zero.
template <class F, class D>
HALF16_INLINE F nearest_floats(const D& x) {
  F r;
  set_nearest_floats(r, x);
  return r;
}

// The bits of the sum of all lanes of doubles.
template <class Target, int... Part>
HALF16_INLINE uint64 total_of_lanes(const floats<Target, 0, Part...>& x) {
  typename Target::word sum = x.part[0];
  (Target::add(sum, sum, x.part[Part]), ...);
  if constexpr (Target::width == 1) {
    uint64 bits = 0;
    HALF16_COPY_BYTES(&bits, &sum, sizeof bits);
    return bits;
  } else {
    return Target::total(sum);
  }
}

// The lanes of x in order, exactly, in twice the registers. Under DAZ a subnormal float becomes zero.
template <class Target, int... Part>
HALF16_INLINE auto as_doubles(const floats<Target, Part...>& x) {
  floats<doubles_of<Target>, Part..., (Part + int{sizeof...(Part)})...> r;
  (doubles_of<Target>::from_floats(r.part[2 * Part], r.part[2 * Part + 1], x.part[Part]), ...);
  return r;
}

template <class F>
using doubles_for = decltype(as_doubles(F()));

}  // namespace h16::detail
