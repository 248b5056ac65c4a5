#include "cast/device_calls.hpp"
#include "cast/each_type.hpp"
#include "half16/device.hpp"

namespace device_calls {

std::string convert(std::size_t from, const void* in, std::size_t to, void* out, std::size_t n, int mode) {
  if (mode == unnamed_mode) {
    return cudaGetErrorName(
        h16::device::convert(static_cast<h16::dtype>(from), in, static_cast<h16::dtype>(to), out, n));
  }
  return cudaGetErrorName(h16::device::convert(static_cast<const float*>(in), static_cast<__half*>(out), n,
                                               static_cast<h16::rounding>(mode)));
}

std::string round_stochastic(const void* in, void* out, std::size_t n, std::uint64_t seed, std::uint64_t first_index) {
  return cudaGetErrorName(h16::device::round_stochastic(static_cast<const float*>(in), static_cast<h16::half16*>(out),
                                                        n, seed, first_index));
}

}  // namespace device_calls
