// The protocol by which every function is evaluated, in either format. A kernel is a struct that has:
//
//   a body         `evaluate`, over lanes of float or double, or else on the bits of the numbers themselves
//   a bound        if the body returns an estimate. The rounding test then rounds both ends of the bound, and where
//                  they differ the fallback runs, which is the same body in double.
//   rare inputs    which the body in float does not serve: rare_inputs<Kernel> finds them among the raw bits
//   a fix-up       for the rare inputs whose result is a constant, such as a limit or NaN. The rest take the fallback.
//
// ../scalar/evaluate.hpp follows it for one value, and ../array/cpu/batch_calls.hpp for registers of them.
#pragma once

#include "../simd/floats.hpp"

namespace h16::detail {

// A value and a bound on its relative error.
template <class F>
struct estimate {
  HALF16_INLINE constexpr F inner() const { return value * (1 - error); }
  HALF16_INLINE constexpr F outer() const { return value * (1 + error); }

  F value;
  F error;
};

template <class Result>
inline constexpr bool is_estimate = false;
template <class F>
inline constexpr bool is_estimate<estimate<F>> = true;

template <class F>
HALF16_INLINE constexpr F& value_of(F& y) {
  return y;
}
template <class F>
HALF16_INLINE constexpr F& value_of(estimate<F>& y) {
  return y.value;
}

enum class method { lanes, bits };

// Each name_kernel is binary16's, and also names its function. This is the kernel of that function for the type H.
template <class Kernel>
struct for_bfloat16;
template <class Kernel, class H>
using kernel_for = conditional<has_range_of_float<format_of<H>>, for_bfloat16<Kernel>, Kernel>;

// An integer that goes to a kernel as it is: the exponent of pow, ldexp or compoundn.
struct exact_integer {
  int value;    // within the kernel's integer_limit
  uint64 size;  // the magnitude before that
};

}  // namespace h16::detail

#define HALF16_FOURTH(a, b, c, chosen, ...) chosen
#define HALF16_EXPAND(x) x
#define HALF16_PARAMETERS_1(T, a) T a
#define HALF16_PARAMETERS_2(T, a, b) T a, T b
#define HALF16_PARAMETERS_3(T, a, b, c) T a, T b, T c
#define HALF16_PARAMETERS(T, ...) \
  HALF16_EXPAND(HALF16_EXPAND(    \
      HALF16_FOURTH(__VA_ARGS__, HALF16_PARAMETERS_3, HALF16_PARAMETERS_2, HALF16_PARAMETERS_1, ))(T, __VA_ARGS__))

#define HALF16_DECLARE_KERNEL(name, how, head, Result, Parameter, ...)                 \
  struct name##_kernel {                                                               \
    static constexpr method kind = method::how;                                        \
    static constexpr int arity = HALF16_EXPAND(HALF16_FOURTH(__VA_ARGS__, 3, 2, 1, )); \
    head static constexpr Result evaluate(HALF16_PARAMETERS(Parameter, __VA_ARGS__));  \
  };                                                                                   \
  head constexpr Result name##_kernel::evaluate(HALF16_PARAMETERS(Parameter, __VA_ARGS__))

// A body over lanes F whose result rounds to the right half16 for every input.
#define HALF16_KERNEL(name, ...) \
  HALF16_DECLARE_KERNEL(name, lanes, template <class F> HALF16_INLINE, F, const F&, __VA_ARGS__)

// A body over lanes F that returns an estimate<F>.
#define HALF16_ESTIMATE(name, ...) \
  HALF16_DECLARE_KERNEL(name, lanes, template <class F> HALF16_INLINE, estimate<F>, const F&, __VA_ARGS__)

// A body over a number type H that needs no floating-point arithmetic.
#define HALF16_ON_BITS(Result, name, ...) \
  HALF16_DECLARE_KERNEL(name, bits, template <class H> HALF16_INLINE, Result, H, __VA_ARGS__)
