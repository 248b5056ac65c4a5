// bfloat16 and bfloat16x2. With this header, everything that takes half16 and half16x2 takes them too.
#pragma once

#include "half16.hpp"

#include "detail/base/hide_macros.hpp"

#include "detail/math/bfloat16/bfloat16_kernels.hpp"
#include "detail/number/bfloat16_type.hpp"

// These come after bfloat16's kernels, which they call.
#include "detail/scalar/bfloat16_overloads.hpp"
#include "detail/sum/accumulator.hpp"

#include "detail/base/restore_macros.hpp"
