// Arrays on the CPU, in the best SIMD that it has. Any length, any element alignment, and safe from any thread.
#pragma once

#include "detail/hide_macros.hpp"

#include "detail/accumulator.hpp"
#include "detail/cpu/apply.hpp"
#include "detail/cpu/convert.hpp"
#include "detail/cpu/parallel.hpp"
#include "detail/cpu/reduce.hpp"
#include "detail/cpu/stochastic.hpp"
#include "half16.hpp"

#include "detail/restore_macros.hpp"
