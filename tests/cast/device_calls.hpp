// Calls of h16::device, for tests that nvcc does not compile. Each returns the name of CUDA's status.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace device_calls {

// By run-time dtype. A named mode is for float32 to float16 alone, which spares the build a second table of kernels.
std::string convert(std::size_t from, const void* in, std::size_t to, void* out, std::size_t n, int mode);
// For the pairs that each_type.hpp lists.
std::string convert_saturating(std::size_t from, const void* in, std::size_t to, void* out, std::size_t n);
std::string convert_scaled(std::size_t from, const void* in, std::size_t to, void* out, std::size_t n,
                           std::uint32_t scale_bits);
std::string round_stochastic(const void* in, std::size_t to, void* out, std::size_t n, std::uint64_t seed,
                             std::uint64_t first_index);

// From __nv_fp8_e4m3 to __nv_fp8_e5m2.
std::string convert_cudas_float8(const void* in, void* out, std::size_t n);

}  // namespace device_calls
