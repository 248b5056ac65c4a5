// float8_e4m3 and float8_e5m2, for the host, the device, NVRTC and constant expressions. With this header, casts,
// convert and text take them too.
#pragma once

#include "half16.hpp"

#include "detail/base/hide_macros.hpp"

#include "detail/number/float8_type.hpp"
#include "detail/number/scaled_cast.hpp"
#include "detail/scalar/float8_functions.hpp"

#include "detail/base/restore_macros.hpp"
