// The library's casts behind plain functions, so that each set of compiler flags builds little else. Types and modes
// are numbered as in exact.hpp.
#pragma once

#include <cstddef>
#include <cstdint>

#include "half16/detail/number/dtype.hpp"
#include "half16/detail/view/status.hpp"

namespace subject {

h16::status convert_with_status(h16::dtype from, const void* in, h16::dtype to, void* out, std::size_t n, int mode);

// A bool input is first made 0 or 1.
void cast_each(std::size_t from, const void* in, std::size_t to, void* out, std::size_t n, int mode);
void convert(std::size_t from, const void* in, std::size_t to, void* out, std::size_t n, int mode);

// For the pairs that each_type.hpp lists.
void saturate_each(std::size_t from, const void* in, std::size_t to, void* out, std::size_t n);
void convert_saturating(std::size_t from, const void* in, std::size_t to, void* out, std::size_t n);
void scale_each(std::size_t from, const void* in, std::size_t to, void* out, std::size_t n, std::uint32_t scale_bits);
void convert_scaled(std::size_t from, const void* in, std::size_t to, void* out, std::size_t n,
                    std::uint32_t scale_bits);

std::uint16_t round_stochastic(std::size_t to, std::uint32_t float_bits, std::uint32_t random);
void round_stochastic(const void* in, std::size_t to, void* out, std::size_t n, std::uint64_t seed,
                      std::uint64_t first_index);

}  // namespace subject
