// Device memory in which the blocks of one call leave their results for its next launch. No call that runs at the same
// time has the same memory, so calls need no lock, and cannot spoil each other.
#pragma once

#include "../../view/array_checks.hpp"
#include "launch.hpp"

namespace h16::detail {

// While any thread captures a graph in CUDA's default mode, allocating or freeing on another stream would fail and
// ruin that capture, unless this thread has declared its calls safe. Ours are, as their stream is not being captured.
class relaxed_capture_mode {
 public:
  HALF16_HOST_INLINE relaxed_capture_mode() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  HALF16_HOST_INLINE ~relaxed_capture_mode() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  relaxed_capture_mode(const relaxed_capture_mode&) = delete;
  relaxed_capture_mode& operator=(const relaxed_capture_mode&) = delete;

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

// Calls queue(scratch) with that many bytes, which may hold anything: the caller's workspace if there is one, and
// otherwise memory from the stream-ordered pool. It passes null if the memory is not needed or cannot be had, and
// `queue` must then give each output a single block.
template <class Queue>
HALF16_LAUNCHER status with_scratch(const gpu& on, bool is_needed, size_t bytes, Queue queue) {
  if (size_t* const wanted = on.wanted_bytes(); wanted != nullptr && bytes > *wanted) *wanted = bytes;
  if (!is_needed || on.wanted_bytes() != nullptr) return queue(nullptr);
  if (on.has_workspace()) {
    const bool fits = check_array(static_cast<uint64*>(on.workspace())) == status::ok && on.workspace_bytes() >= bytes;
    return fits ? queue(on.workspace()) : status::bad_workspace;
  }

  // A graph that allocates cannot be cloned, nested or instantiated twice.
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  if (cudaStreamIsCapturing(on.stream(), &capture) != cudaSuccess) return status::device_error;
  if (capture != cudaStreamCaptureStatusNone) return queue(nullptr);

  const relaxed_capture_mode relaxed;
  void* scratch = nullptr;
  if (cudaMallocAsync(&scratch, bytes, on.stream()) != cudaSuccess) {
    // Memory is full, or this device has no pools. The call can still succeed, so it leaves no error behind.
    static_cast<void>(cudaGetLastError());
    return queue(nullptr);
  }
  const status queued = queue(scratch);
  return first_fault(queued, status_of(cudaFreeAsync(scratch, on.stream())));
}

}  // namespace h16::detail
