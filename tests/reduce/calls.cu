#include "half16/device.hpp"
#include "reduce/calls.hpp"

using h16::half16;
using reference::Bits;

template <class R>
std::string device_sum_and_dot(const Bits* a, const Bits* b, R* out, std::size_t n) {
  const auto* const x = reinterpret_cast<const half16*>(a);
  auto* const results = reinterpret_cast<std::conditional_t<std::is_same_v<R, Bits>, __half, R>*>(out);
  const cudaError_t of_sum = h16::device::sum(x, results, n);
  const cudaError_t of_dot = h16::device::dot(x, reinterpret_cast<const __half*>(b),
                                              out == nullptr ? nullptr : results + 1, n, cudaStreamLegacy);
  return of_sum == of_dot ? cudaGetErrorName(of_sum) : "two different statuses";
}

template std::string device_sum_and_dot(const Bits*, const Bits*, Bits*, std::size_t);
template std::string device_sum_and_dot(const Bits*, const Bits*, double*, std::size_t);
template std::string device_sum_and_dot(const Bits*, const Bits*, float*, std::size_t);

std::string device_quadruple(Bits* values, std::size_t n) {
  auto* const ours = reinterpret_cast<half16*>(values);
  __half* const cudas = h16::as_cuda_pointer(ours);
  const float factor = 2;
  const auto scale = [=] __device__(half16 x) { return x * factor; };
  const auto add = [] __host__ __device__(__half x, __half y) { return __hadd(x, y); };
  const cudaError_t first = h16::device::apply(scale, ours, cudas, n);
  return cudaGetErrorName(first != cudaSuccess ? first : h16::device::apply(add, cudas, ours, cudas, n));
}
