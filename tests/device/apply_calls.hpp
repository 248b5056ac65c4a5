// Calls of h16::device::apply, for tests that nvcc does not compile.
#pragma once
#include <cstddef>
#include <cstdint>
#include <string>

// Applies erf, sub, fma or div, as the kernels in array_kernels.cu do. Returns the name of CUDA's status.
std::string device_apply(const std::string& function, std::size_t n, std::uint16_t* out, const std::uint16_t* x,
                         const std::uint16_t* y, const std::uint16_t* z);
