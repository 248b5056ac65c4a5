// Arrays on the GPU. Calls take device pointers of any element alignment, queue their work on a stream, do not
// synchronize, and return the launch's error. NVRTC gets the calls that are made inside kernels.
#pragma once

#include "detail/base/hide_macros.hpp"

#include "half16.hpp"

#if !HALF16_CUDA
#error "half16/device.hpp needs a CUDA compiler: include it from a .cu file"
#endif

#if !defined(__CUDACC_RTC__)
#include "detail/array/gpu/device_apply.hpp"
#include "detail/array/gpu/device_convert.hpp"
#include "detail/sum/gpu/device_reduce.hpp"
#endif
#include "detail/interop/kernel_calls.hpp"
#include "detail/sum/gpu/group_statistics.hpp"
#include "detail/sum/accumulator.hpp"

#include "detail/base/restore_macros.hpp"
