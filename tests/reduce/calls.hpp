// The host side of device.hpp, for tests that nvcc does not compile. Each returns the name of a CUDA status.
#pragma once

#include <string>

#include "reference/cases.hpp"

// The sum goes to out[0] and the dot product to out[1]. R is Bits, float or double.
template <class R>
std::string device_sum_and_dot(const reference::Bits* a, const reference::Bits* b, R* out, std::size_t n);

// Multiplies by 4 with lambdas, passing the array both as half16 and as __half.
std::string device_quadruple(reference::Bits* values, std::size_t n);
