// Functions, casts and exact sums over arrays of any length and element alignment: on the CPU, in the best SIMD that it
// has, and under a CUDA compiler on the GPU too.
#pragma once

#include "detail/base/hide_macros.hpp"

#include "detail/calls/apply.hpp"
#include "detail/calls/casts.hpp"
#include "detail/calls/sums.hpp"
#include "detail/sum/accumulator.hpp"
#include "half16.hpp"

#include "detail/base/restore_macros.hpp"
