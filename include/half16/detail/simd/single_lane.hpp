// The lanes that a scalar call uses on this target.
#pragma once

#include "portable.hpp"

#if HALF16_DEVICE
#include "cuda.hpp"
#elif HALF16_X86
#include "x86_scalar.hpp"
#elif HALF16_ARM
#include "neon.hpp"
#endif

namespace h16::detail {

using constant_lane = floats<portable, 0>;

// usual_lane is float wherever there is an FMA. wide_lane is double, for the fallback.
#if HALF16_DEVICE
using usual_lane = floats<cuda_lane<float>, 0>;
using wide_lane = floats<cuda_lane<double>, 0>;
#elif HALF16_X86
using fma_lane = floats<x86_float, 0>;
using usual_lane = conditional<HALF16_FMA != 0, fma_lane, floats<x86_double, 0> >;
using wide_lane = floats<x86_double, 0>;
#elif HALF16_ARM
using usual_lane = floats<neon_scalar, 0>;
using wide_lane = constant_lane;
#else
using usual_lane = constant_lane;
using wide_lane = constant_lane;
#endif

}  // namespace h16::detail
