// Arrays on the GPU. Calls take device pointers of any element alignment, queue their work on a stream, do not
// synchronize, and return the launch's error.
#pragma once

#include "detail/hide_macros.hpp"

#include "half16.hpp"

#if !HALF16_CUDA
#error "half16/device.hpp needs a CUDA compiler: include it from a .cu file"
#endif

#include "detail/accumulator.hpp"
#include "detail/gpu/apply.hpp"
#include "detail/gpu/atomics.hpp"
#include "detail/gpu/convert.hpp"
#include "detail/gpu/reduce.hpp"
#include "detail/gpu/shuffle.hpp"

#include "detail/restore_macros.hpp"
