// Softmax, norms, statistics and products of rows. Each output is the exact value rounded once, so it does not depend
// on the batch, the threads or the hardware. Under a CUDA compiler, h16::device has the same calls.
#pragma once

#include "detail/base/hide_macros.hpp"

#include "detail/view/matrix_view.hpp"
#include "detail/sum/accumulator.hpp"
#include "half16.hpp"

#if HALF16_CUDA
#include "detail/sum/gpu/group_statistics.hpp"
#endif

#if !defined(__CUDACC_RTC__)
#include "detail/products/cpu/multiply.hpp"
#include "detail/sum/cpu/row_statistics.hpp"
#include "detail/rows/cpu/row_walk.hpp"
#if HALF16_CUDA
#include "detail/products/gpu/device_products.hpp"
#include "detail/rows/gpu/device_rows.hpp"
#include "detail/sum/gpu/device_statistics.hpp"
#include "detail/executor/gpu/cuda_errors.hpp"
#endif
#endif

#include "detail/base/restore_macros.hpp"
