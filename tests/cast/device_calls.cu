#include <cuda_fp8.h>

#include "cast/device_calls.hpp"
#include "cast/each_type.hpp"
#include "half16/array.hpp"  // The two must be able to share a file.
#include "half16/device.hpp"
#include "support/bits.hpp"

namespace device_calls {

std::string convert(std::size_t from, const void* in, std::size_t to, void* out, std::size_t n, int mode) {
  if (mode == unnamed_mode) {
    return cudaGetErrorName(
        h16::device::convert(static_cast<h16::dtype>(from), in, static_cast<h16::dtype>(to), out, n));
  }
  return cudaGetErrorName(h16::device::convert(static_cast<const float*>(in), static_cast<__half*>(out), n,
                                               static_cast<h16::rounding>(mode)));
}

#define CALL(From, To, name, ...) \
  if (IS_PAIR(From, To))          \
    return cudaGetErrorName(h16::device::name(static_cast<const From*>(in), static_cast<To*>(out), n, __VA_ARGS__));

std::string convert_saturating(std::size_t from, const void* in, std::size_t to, void* out, std::size_t n) {
#define SATURATE(From, To) CALL(From, To, convert, h16::saturating)
  SATURATED_PAIRS(SATURATE)
  return "no such pair";
}

std::string convert_scaled(std::size_t from, const void* in, std::size_t to, void* out, std::size_t n,
                           std::uint32_t scale_bits) {
#define SCALE(From, To) CALL(From, To, convert, h16::scaled_by(support::bit_cast<float>(scale_bits)))
  SCALED_PAIRS(SCALE)
  return "no such pair";
}

std::string round_stochastic(const void* in, std::size_t to, void* out, std::size_t n, std::uint64_t seed,
                             std::uint64_t first_index) {
  const std::size_t from = place_of<float>;
#define ROUND(From, To) CALL(From, To, round_stochastic, seed, first_index)
  STOCHASTIC_PAIRS(ROUND)
  return "no such pair";
}

std::string convert_cudas_float8(const void* in, void* out, std::size_t n) {
  const __nv_fp8_e4m3* from = h16::as_cuda_pointer(static_cast<const h16::float8_e4m3*>(in));
  __nv_fp8_e5m2* to = h16::as_cuda_pointer(static_cast<h16::float8_e5m2*>(out));
  return cudaGetErrorName(h16::device::convert(from, to, n));
}

}  // namespace device_calls
