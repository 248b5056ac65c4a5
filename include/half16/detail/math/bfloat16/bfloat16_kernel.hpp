// How a function of bfloat16 is declared. It has the range of float, so float lanes cannot serve every input: FTZ and
// DAZ flush its subnormals, and intermediates overflow. A kernel's body is right in double for all inputs, and in float
// for all but its rare ones.
//
// `// approximate name[n, m] from a to b: f(v)` asks tools/fit for a polynomial of n coefficients for float and one of
// m for double. With sizes such as 3/4 it is a quotient, name_above / name_below.
#pragma once

#include "../binary16/kernels.hpp"
#include "bfloat16_coefficients.hpp"

namespace h16::detail {

// A kernel on bits serves both formats. The name of its own keeps half16's intrinsics away.
template <class Kernel>
struct for_bfloat16 : Kernel {
  static_assert(Kernel::kind == method::bits, "half16: this function has no kernel for bfloat16");
};

template <class Kernel>
struct rare_inputs<for_bfloat16<Kernel>> : for_bfloat16<Kernel>::inputs {};

namespace bf {

// The bits of 2^exponent, or of the least subnormal.
HALF16_INLINE constexpr uint16 power_bits(int exponent) {
  return exponent < bfloat16_format::min_exponent ? 1 : bfloat16_format::power_of_two(exponent);
}
HALF16_INLINE constexpr uint16 bits_of(float x) { return uint16(bit_cast<uint32>(x) >> 16); }

// The rare inputs of most kernels: the finite ones with a magnitude above 0 and below 2^Low, or from 2^High on.
template <int Low, int High = 128>
struct sizes : no_rare_inputs {
  static constexpr bool has_inputs_for_double = true;
  static constexpr bool has_ties = false;

  template <class... Raw>
  HALF16_INLINE static constexpr auto needs_double(const Raw&... x) {
    if constexpr (High == 128) {
      return (x.sized(1, power_bits(Low)) | ...);
    } else {
      return ((x.sized(1, power_bits(Low)) | x.sized(power_bits(High), bfloat16_format::infinity)) | ...);
    }
  }
};

using normal = sizes<-126>;
// Leaves room for a few factors below 1, and for the sum of any two.
using not_tiny = sizes<-118>;
// A product of two is normal too.
using moderate = sizes<-60, 60>;

template <class Inputs>
struct with_ties : Inputs {
  static constexpr bool has_ties = true;
};

// For a body that is right in float for every input, as long as subnormals are kept.
template <class Inputs>
struct if_flushed : Inputs {
  static constexpr bool is_only_for_flushing = true;
};

// For a function of one argument. The bound holds wherever the rounding depends on it: the tests try every input.
template <class F>
HALF16_INLINE constexpr estimate<F> roughly(const F& value, float error = 0x1p-20f) {
  return {value, error};
}

template <class F>
HALF16_INLINE constexpr F constant(double x) {
  return static_cast<typename F::scalar>(x);
}

// Rounds off the last Bits of a double, which puts an exact tie back on its midpoint.
template <int Bits, class F>
HALF16_INLINE constexpr F tidied(const F& y) {
  if constexpr (is_wide<F>) {
    const F rounded = add_bits(y, F::from_bits(uint64{1} << (Bits - 1))) & F::from_bits(~uint64{0} << Bits);
    return F::select(y < F::infinity(), rounded, y);  // A NaN could carry into its sign.
  } else {
    return y;
  }
}

}  // namespace bf
}  // namespace h16::detail

#define HALF16_UNWRAP(...) __VA_ARGS__

// HALF16_BFLOAT16(name, (x, y), inputs): a body over lanes F that returns an F which rounds rightly, or an estimate<F>.
#define HALF16_BFLOAT16(name, parameters, ...)                                                           \
  template <>                                                                                            \
  struct for_bfloat16<name##_kernel> {                                                                   \
    static constexpr method kind = method::lanes;                                                        \
    using inputs = __VA_ARGS__;                                                                          \
    template <class F>                                                                                   \
    HALF16_INLINE static constexpr auto evaluate(HALF16_PARAMETERS(const F&, HALF16_UNWRAP parameters)); \
  };                                                                                                     \
  template <class F>                                                                                     \
  HALF16_INLINE constexpr auto for_bfloat16<name##_kernel>::evaluate(                                    \
      HALF16_PARAMETERS(const F&, HALF16_UNWRAP parameters))
