// Quantization to int8, uint8 and int16, and the fixed-point arithmetic of TFLite, gemmlowp and TVM. The scalar
// functions are constexpr, for the host, the device and NVRTC. Arrays run in SIMD and, under a CUDA compiler, on the
// GPU.
#pragma once

#include "detail/base/hide_macros.hpp"

#include "detail/quant/affine.hpp"
#include "half16.hpp"

#if !defined(__CUDACC_RTC__)
#include "detail/calls/quantization.hpp"
#endif

#include "detail/base/restore_macros.hpp"
