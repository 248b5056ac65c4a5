// The calls in h16::device return a cudaError_t, and leave their status, which says more, for last_status().
#pragma once

#include "../../base/config.hpp"
#include "launch.hpp"

namespace h16 {
namespace detail {

HALF16_PROCESS_WIDE thread_local status last_device_status = status::ok;  // NOLINT(misc-definitions-in-headers)

HALF16_HOST_FUNCTION cudaError_t as_cuda_error(status result) {
  last_device_status = result;
  if (result != status::device_error) return result == status::ok ? cudaSuccess : cudaErrorInvalidValue;
  const cudaError_t error = cudaPeekAtLastError();
  return error != cudaSuccess ? error : cudaErrorUnknown;
}

}  // namespace detail

namespace device {

// Of this thread's last call from the host in this namespace.
[[nodiscard]] HALF16_HOST_FUNCTION status last_status() { return detail::last_device_status; }

}  // namespace device
}  // namespace h16
