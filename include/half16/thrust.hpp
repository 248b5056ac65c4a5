// Thrust and CUB: op:: objects inside placeholder expressions, exact sums, and the traits that sorting needs.
#pragma once

#include "detail/hide_macros.hpp"

#include "detail/accumulator.hpp"
#include "detail/cuda_limits.hpp"
#include "detail/thrust/expression.hpp"
#include "half16.hpp"

#if HALF16_CUDA
#include "detail/thrust/cub_traits.hpp"
#endif

#include "detail/restore_macros.hpp"
