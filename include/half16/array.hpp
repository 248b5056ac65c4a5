// Arrays on the CPU, in the best SIMD that it has. Any length, any element alignment, and safe from any thread.
#pragma once

#include "detail/base/hide_macros.hpp"

#include "detail/array/cpu/apply.hpp"
#include "detail/array/cpu/convert.hpp"
#include "detail/executor/cpu/parallel.hpp"
#include "detail/sum/cpu/total.hpp"
#include "detail/array/cpu/round_stochastic.hpp"
#include "detail/sum/accumulator.hpp"
#include "half16.hpp"

#include "detail/base/restore_macros.hpp"
