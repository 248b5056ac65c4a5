// half16, half16x2 and their correctly rounded functions, for the host, the device, NVRTC and constant expressions.
#pragma once

#include "detail/base/hide_macros.hpp"

#include "detail/number/cast.hpp"
#include "detail/number/lanes.hpp"
#include "detail/number/limits.hpp"
#include "detail/number/literal.hpp"
#include "detail/number/refused_complex.hpp"
#include "detail/number/refused_random.hpp"
#include "detail/number/stochastic.hpp"
#include "detail/scalar/functions.hpp"
#include "detail/scalar/op.hpp"
#include "detail/scalar/operators.hpp"
#include "detail/scalar/wrong_calls.hpp"

#if HALF16_CUDA
#include "detail/interop/atomics.hpp"
#include "detail/interop/loads_and_stores.hpp"
#endif

#if HALF16_CUDA && __has_include(<cuda/std/limits>)
#include "detail/number/cuda_limits.hpp"
#endif

// thrust.hpp brings this in any order. Without it a histogram would still compile, and be wrong.
#if HALF16_CUDA && defined(CUB_NAMESPACE_BEGIN) && !defined(__CUDACC_RTC__)
#include "detail/interop/cub_histogram.hpp"
#endif

#include "detail/base/restore_macros.hpp"
