#include "device/concurrency_calls.hpp"
#include "half16/device.hpp"
#include "half16/rows.hpp"

namespace {

cudaError_t queue(Call call, h16::matrix_view<const h16::half16> in, void* out, cudaStream_t stream) {
  namespace device = h16::device;
  auto* const doubles = static_cast<double*>(out);
  const h16::matrix_view halves(static_cast<h16::half16*>(out), in.rows(), in.cols());
  switch (call) {
    case Call::sum:
      return device::sum(in.data(), doubles, in.cols(), stream);
    case Call::mean:
      return device::mean(in.data(), doubles, in.cols(), stream);
    case Call::dot:
      return device::dot(in.data(), in.data(), doubles, in.cols(), stream);
    case Call::row_sum:
      return device::row_sum(in, doubles, stream);
    case Call::row_argmax:
      return device::row_argmax(in, static_cast<std::int64_t*>(out), stream);
    case Call::softmax:
      return device::softmax(in, halves, 1.0F, stream);
    default:
      return device::rms_norm(in, halves, nullptr, 0.0F, stream);
  }
}

}  // namespace

bool queue_call(Call call, const std::uint16_t* in, std::size_t rows, std::size_t cols, void* out, void* stream) {
  const h16::matrix_view matrix(reinterpret_cast<const h16::half16*>(in), rows, cols);
  return queue(call, matrix, out, static_cast<cudaStream_t>(stream)) == cudaSuccess;
}
