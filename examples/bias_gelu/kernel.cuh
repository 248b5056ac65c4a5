// The epilogue of a transformer's feed-forward layer: activations[row][column] = gelu(itself + bias[column]).
#pragma once

#include <half16/half16.hpp>

// A block takes a row, and a thread two neighbouring columns at a time, so a row is `pairs` * 2 values long.
// NOLINTNEXTLINE(misc-definitions-in-headers): a kernel cannot be inline.
extern "C" __global__ void bias_gelu(h16::half16x2* activations, const h16::half16x2* bias, unsigned pairs) {
  h16::half16x2* const row = activations + size_t{blockIdx.x} * pairs;
  for (unsigned i = threadIdx.x; i < pairs; i += blockDim.x) row[i] = gelu(row[i] + bias[i]);
}
