// Requantization to int8 by gemmlowp's AVX2 fixed-point code, which is the widest that it has.
#pragma once

#include <cstddef>
#include <cstdint>

namespace bench::peers {

// n is a multiple of 32, and the multiplier's shift is -right_shift.
void gemmlowp_requantize(const std::int32_t* in, std::int8_t* out, std::size_t n, std::int32_t significand,
                         int right_shift, std::int32_t zero_point);

}  // namespace bench::peers
