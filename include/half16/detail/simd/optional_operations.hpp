// Operations that only some array targets have: the estimates if it has_estimates, and the rest if its lookup_size,
// the most entries that it can choose from in one quick instruction, is not 0.
#pragma once

#include "floats.hpp"

#define HALF16_OF_ONE(name, primitive)                                           \
  template <class Target, int... Part>                                           \
  HALF16_INLINE floats<Target, Part...> name(const floats<Target, Part...>& x) { \
    floats<Target, Part...> r;                                                   \
    (Target::primitive(r.part[Part], x.part[Part]), ...);                        \
    return r;                                                                    \
  }

namespace h16::detail {

// Estimates of 1 / x and 1 / sqrt(x). Their relative error is at most 1.5 * 2^-12, and depends on the CPU. On such a
// target, min(a, b) is a where b is NaN.
HALF16_OF_ONE(reciprocal_estimate, reciprocal_estimate)
HALF16_OF_ONE(rsqrt_estimate, rsqrt_estimate)

// floor(log2(|x|)), which is -infinity at 0.
HALF16_OF_ONE(exponent_part, exponent)
// x / 2^exponent_part(x). It is NaN below 0, and 1 at 0 and at infinity.
HALF16_OF_ONE(significand_part, significand)

// x 2^floor(k). It is infinite for an infinite k, even if x is NaN.
template <class Target, int... Part>
HALF16_INLINE floats<Target, Part...> scaled(const floats<Target, Part...>& x, const floats<Target, Part...>& k) {
  floats<Target, Part...> r;
  (Target::scale(r.part[Part], x.part[Part], k.part[Part]), ...);
  return r;
}

// The floats whose bits the table has at each index. It has lookup_size entries, and an index counts modulo that.
template <class Target, int... Part>
HALF16_INLINE floats<Target, Part...> lookup(const char32_t* table, const floats<Target, Part...>& index) {
  floats<Target, Part...> r;
  (Target::lookup(r.part[Part], table, index.part[Part]), ...);
  return r;
}

// The values are AVX-512's codes.
enum class at_zero : uint32 { unchanged = 0, minus_infinity = 4, infinity = 5, zero = 8 };

// y where u is positive and finite, Limit where it is 0, infinity where it is infinity, and otherwise NaN.
template <at_zero Limit, class Target, int... Part>
HALF16_INLINE floats<Target, Part...> where_positive(const floats<Target, Part...>& u,
                                                     const floats<Target, Part...>& y) {
  floats<Target, Part...> r = y;
  (Target::where_positive(r.part[Part], u.part[Part], uint32(Limit)), ...);
  return r;
}

}  // namespace h16::detail

#undef HALF16_OF_ONE
