// Why a device call on rows or matrices refused its arguments, which a cudaError_t cannot say.
#pragma once

#include <cuda_runtime.h>

#include "../../view/status.hpp"
#include "../../base/process_wide.hpp"

namespace h16 {
namespace detail {

HALF16_PROCESS_WIDE thread_local status last_checked = status::ok;  // NOLINT(misc-definitions-in-headers)

// `if (is_refused(check)) return cudaErrorInvalidValue;`
HALF16_HOST_FUNCTION bool is_refused(status check) { return (last_checked = check) != status::ok; }

}  // namespace detail

namespace device {

// What this thread's last call on rows or matrices found wrong with its arguments, or ok.
[[nodiscard]] HALF16_HOST_FUNCTION status last_status() { return detail::last_checked; }

}  // namespace device
}  // namespace h16
