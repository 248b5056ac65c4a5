// Arrays on the CPU, in the best SIMD that it has. Any length, any element alignment, and safe from any thread.
#pragma once

#include "detail/cpu/apply.hpp"
#include "detail/cpu/convert.hpp"
#include "half16.hpp"
