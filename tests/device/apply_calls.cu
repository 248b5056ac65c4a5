#include "device/apply_calls.hpp"
#include "half16/device.hpp"

namespace {

using h16::half16;

struct Divide {
  __device__ half16 operator()(half16 a, half16 b) const { return a / b; }
};

cudaError_t apply(const std::string& function, std::size_t n, half16* out, const half16* x, const half16* y,
                  const half16* z) {
  if (function == "erf") return h16::device::apply(h16::op::erf, x, out, n);
  if (function == "sub") return h16::device::apply(h16::op::sub, x, y, out, n, cudaStreamLegacy);
  if (function == "fma") return h16::device::apply(h16::op::fma, x, y, z, out, n);
  return h16::device::apply(Divide{}, x, y, out, n);
}

}  // namespace

std::string device_apply(const std::string& function, std::size_t n, std::uint16_t* out, const std::uint16_t* x,
                         const std::uint16_t* y, const std::uint16_t* z) {
  const auto halves = [](const std::uint16_t* bits) { return reinterpret_cast<const half16*>(bits); };
  return cudaGetErrorName(apply(function, n, reinterpret_cast<half16*>(out), halves(x), halves(y), halves(z)));
}
