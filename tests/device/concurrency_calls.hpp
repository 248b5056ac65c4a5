// The library's calls that divide one result among several blocks. Arrays of half16 are passed as their bits.
#pragma once
#include <cstddef>
#include <cstdint>

enum class Call { sum, mean, dot, row_sum, row_argmax, softmax, rms_norm };

// softmax and rms_norm write half16, row_argmax writes int64_t, and the others double. `dot` squares its input.
// Returns whether CUDA took the call.
bool queue_call(Call call, const std::uint16_t* in, std::size_t rows, std::size_t cols, void* out, void* stream);
