// Thrust and CUB: op:: objects inside placeholder expressions, exact sums, and the traits that sorting needs.
#pragma once

#include "detail/base/hide_macros.hpp"

#include "bfloat16.hpp"
#include "detail/interop/thrust_algorithms.hpp"
#include "detail/interop/thrust_expression.hpp"
#include "detail/number/cuda_limits.hpp"
#include "detail/sum/accumulator.hpp"

#if HALF16_CUDA
#include "detail/interop/cub_histogram.hpp"
#endif

#define HALF16_SINGLE h16::half16
#include "detail/interop/thrust_traits.hpp"
#define HALF16_SINGLE h16::bfloat16
#include "detail/interop/thrust_traits.hpp"

#include "detail/base/restore_macros.hpp"
