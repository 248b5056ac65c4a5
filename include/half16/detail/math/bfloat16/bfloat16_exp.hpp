// bfloat16's exponentials and hyperbolic functions. b^x = 2^k 2^r, with k the integer nearest x log2(b).
#pragma once

#include "bfloat16_kernel.hpp"

namespace h16::detail {
namespace bf {

inline constexpr double exact_log2_e = 1 / exact_ln_2;
inline constexpr double exact_log2_10 = bit_cast<double>(0x400a934f0979a371);

// 2^(x factor), which in double is exact where r is 0.
// approximate exp2_near_one[6, 12] from -0.5 to 0.5: exp2(v)
// approximate exp2_slope[5, 9] from -0.5 to 0.5: (exp2(v) - 1) / v
template <class F, class P = exp2_near_one>
struct power {
  HALF16_INLINE constexpr power(const F& x, const F& factor) : split(within_reach(x), factor) {}
  HALF16_INLINE constexpr explicit power(const F& x) : split(within_reach(x)) {}

  HALF16_INLINE constexpr F value() const { return near_one() * split.power; }
  HALF16_INLINE constexpr F plus_one() const { return fma(near_one(), split.power, 1); }
  // 2^k (2^r - 1) + (2^k - 1) does not cancel near 0.
  HALF16_INLINE constexpr F minus_one() const {
    return fma(polynomial<exp2_slope>(split.rest) * split.rest, split.power, split.power - 1);
  }

 private:
  // Beyond it every result is fixed up, but a constant expression must not overflow on the way.
  HALF16_INLINE static constexpr F within_reach(const F& x) { return is_wide<F> ? limited_to(x, -256, 256) : x; }
  HALF16_INLINE constexpr F near_one() const { return polynomial<P>(split.rest); }

  exponential<F> split;
};

// From a magnitude of First on, 2^k is near the end of float's range. From End on, the result is infinite, or Least
// for a negative x.
template <int First, int End, int Least = 0>
struct growing : normal {
  static constexpr bool has_fix_up = true;

  template <class Raw>
  HALF16_INLINE static constexpr auto needs_fix_up(const Raw& x) {
    return x.sized(bits_of(First), bfloat16_format::sign);
  }
  template <class Raw>
  HALF16_INLINE static constexpr auto needs_double(const Raw& x) {
    return x.sized(bits_of(First), bits_of(End));
  }
  template <class F>
  HALF16_INLINE static constexpr F fix_up(const F& x, const F& y) {
    return F::select(magnitude(x) < End, y, F::select(x < 0, Least, x + F::infinity()));
  }
};

// For a function that is about x near 0.
template <class Inputs>
struct through_origin : Inputs {
  template <class Raw>
  HALF16_INLINE static constexpr auto needs_fix_up(const Raw& x) {
    return Inputs::needs_fix_up(x) | not_tiny::needs_double(x);
  }
  template <class Raw>
  HALF16_INLINE static constexpr auto needs_double(const Raw& x) {
    return Inputs::needs_double(x) | not_tiny::needs_double(x);
  }
};

template <bool IsOdd>
struct hyperbolic_inputs : through_origin<growing<86, 96>> {
  template <class F>
  HALF16_INLINE static constexpr F fix_up(const F& x, const F& y) {
    return F::select(magnitude(x) < 96, y, (IsOdd ? x : magnitude(x)) * F::infinity());
  }
};

template <class F>
HALF16_INLINE constexpr power<F> natural_power(const F& x) {
  return {x, constant<F>(exact_log2_e)};
}

}  // namespace bf

HALF16_BFLOAT16(exp, (x), bf::growing<86, 96>) { return bf::natural_power(x).value(); }
HALF16_BFLOAT16(exp2, (x), bf::growing<125, 136>) { return bf::power<F>(x).value(); }
HALF16_BFLOAT16(exp10, (x), bf::growing<37, 42>) {
  return bf::roughly(bf::power<F>(x, bf::constant<F>(bf::exact_log2_10)).value(), 0x1p-22f);
}

HALF16_BFLOAT16(expm1, (x), bf::through_origin<bf::growing<86, 96, -1>>) {
  return bf::roughly(bf::natural_power(x).minus_one() | sign_of(x));
}
HALF16_BFLOAT16(exp2m1, (x), bf::through_origin<bf::growing<125, 136, -1>>) {
  return bf::roughly(bf::power<F>(x).minus_one() | sign_of(x));
}
HALF16_BFLOAT16(exp10m1, (x), bf::through_origin<bf::growing<37, 42, -1>>) {
  return bf::roughly(bf::power<F>(x, bf::constant<F>(bf::exact_log2_10)).minus_one() | sign_of(x));
}

// (m + m / (m + 1)) / 2, for m = e^|x| - 1, in which nothing cancels.
HALF16_BFLOAT16(sinh, (x), bf::hyperbolic_inputs<true>) {
  const F m = bf::natural_power(magnitude(x)).minus_one();
  return bf::roughly(((m + m / (m + 1)) * 0.5f) | sign_of(x));
}

HALF16_BFLOAT16(cosh, (x), bf::hyperbolic_inputs<false>) {
  const F rising = bf::natural_power(magnitude(x)).value();
  return bf::roughly(fma(rising, 0.5f, 0.5f / rising));
}

// tanh rounds to 1 from 3.47 on.
// approximate tanh[3/4, 5/6] from 0 to 12.25: tanh(sqrt(v)) / sqrt(v)
HALF16_BFLOAT16(tanh, (x), bf::not_tiny) {
  const F limited = limited_to(x, -3.5f, 3.5f);
  const F square = limited * limited;
  return limited * polynomial<bf::tanh_above>(square) / polynomial<bf::tanh_below>(square);
}

}  // namespace h16::detail
