// bfloat16 and bfloat16x2. With this header, everything that takes half16 and half16x2 takes them too.
#pragma once

#include "half16.hpp"

#include "detail/base/hide_macros.hpp"

#include "detail/math/bfloat16_kernels.hpp"
#include "detail/number/bfloat16_type.hpp"
#include "detail/number/stochastic_cast.hpp"

// These come after bfloat16's kernels, which they call.
#include "detail/scalar/bfloat16_overloads.hpp"
#include "detail/sum/accumulator.hpp"

#define HALF16_HAS_BFLOAT16
#if defined(HALF16_HAS_TEXT)
#include "detail/text/bfloat16_text.hpp"
#endif
#if defined(HALF16_HAS_THRUST)
#define HALF16_SINGLE h16::bfloat16
#include "detail/interop/thrust_traits.hpp"
#endif

#include "detail/base/restore_macros.hpp"
