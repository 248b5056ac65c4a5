// h16::device::apply: a function over device arrays.
#pragma once

#include "map.hpp"

namespace h16::device {

// out[i] = op(in[i]), for an op:: object or any callable that runs on the device.
// out may be one of the inputs, but may not otherwise overlap them.
template <class Op>
cudaError_t apply(Op op, const half16* in, half16* out, size_t n, cudaStream_t stream = nullptr) {
  return detail::launch_map(stream, op, n, out, in);
}

template <class Op>
cudaError_t apply(Op op, const half16* a, const half16* b, half16* out, size_t n, cudaStream_t stream = nullptr) {
  return detail::launch_map(stream, op, n, out, a, b);
}

template <class Op>
cudaError_t apply(Op op, const half16* a, const half16* b, const half16* c, half16* out, size_t n,
                  cudaStream_t stream = nullptr) {
  return detail::launch_map(stream, op, n, out, a, b, c);
}

}  // namespace h16::device
