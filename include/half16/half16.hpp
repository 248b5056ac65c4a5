// half16, half16x2 and their correctly rounded functions, for the host, the device, NVRTC and constant expressions.
#pragma once

#include "detail/hide_macros.hpp"

#include "detail/cast.hpp"
#include "detail/functions.hpp"
#include "detail/limits.hpp"
#include "detail/literal.hpp"
#include "detail/op.hpp"
#include "detail/operators.hpp"
#include "detail/stochastic.hpp"

#if HALF16_CUDA && __has_include(<cuda/std/limits>)
#include "detail/cuda_limits.hpp"
#endif

#include "detail/restore_macros.hpp"
