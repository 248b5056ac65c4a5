// How arrays are divided among a grid's threads. A chunk is what a thread moves with one instruction, and a tile is two
// chunks for each thread of a warp. The leftovers before the first tile and after the last go one to a thread.
#pragma once

#include "../../executor/gpu/chunk.hpp"
#include "../../executor/gpu/launch.hpp"
#include "../../view/array_checks.hpp"

namespace h16::detail {

// An input that is the same for every element, and so is its own chunk.
template <class T>
struct single_value {
  __device__ T operator[](int /*i*/) const { return value; }

  T value;
};

template <class T>
HALF16_HOST_FUNCTION status check_array(single_value<T> /*input*/) {
  return status::ok;
}

// A thread's fragment of a tile.
template <class Chunk>
struct chunk_pair {
  Chunk first;
  Chunk second;
};

// Out of line, or else aligned arrays would pay for these loads as predicated instructions.
template <int Length, class T>
__device__ HALF16_NOINLINE chunk_pair<typename chunk<T, Length>::word> gather_fragment(const T* from) {
  using word = typename chunk<T, Length>::word;
  chunk_pair<chunk<T, Length>> fragment;
#pragma unroll
  for (int k = 0; k < Length; ++k) {
    fragment.first.items[k] = from[k];
    fragment.second.items[k] = from[warp_size * Length + k];
  }
  return {bit_cast<word>(fragment.first), bit_cast<word>(fragment.second)};
}

// Only one array decides where tiles begin, so another may be misaligned. All threads then take the same branch.
template <int Length, class T>
__device__ chunk_pair<chunk<T, Length>> load_fragment(const T* array, size_t i) {
  using part = chunk<T, Length>;
  using word = typename part::word;
  const auto* const words = reinterpret_cast<const word*>(array + i);
  const chunk_pair<word> fragment = reinterpret_cast<size_t>(array + i) % sizeof(word) == 0
                                        ? chunk_pair<word>{words[0], words[warp_size]}
                                        : gather_fragment<Length>(array + i);
  return {bit_cast<part>(fragment.first), bit_cast<part>(fragment.second)};
}
template <int Length, class T>
__device__ chunk_pair<single_value<T>> load_fragment(single_value<T> input, size_t /*i*/) {
  return {input, input};
}

template <class T>
__device__ chunk<T, 1> load_leftover(const T* array, size_t i) {
  return {{array[i]}};
}
template <class T>
__device__ single_value<T> load_leftover(single_value<T> input, size_t /*i*/) {
  return input;
}

template <class Input>
inline constexpr int element_size = 0;
template <class T>
inline constexpr int element_size<const T*> = sizeof(T);

// 16 bytes of the widest type.
template <class... Inputs>
HALF16_FUNCTION constexpr int chunk_length() {
  int widest = 1;
  ((widest = element_size<Inputs> > widest ? element_size<Inputs> : widest), ...);
  return 16 / widest;
}

// The elements from `first` to `first + count`, with chunks that are aligned in `array`.
template <int Length>
struct tiling {
  static constexpr unsigned second_chunk = warp_size * Length;
  static constexpr unsigned tile_length = 2 * second_chunk;

  template <class T>
  HALF16_HOST_INLINE tiling(const T* array, size_t first, size_t count) {
    const size_t to_aligned = (0 - reinterpret_cast<size_t>(array) / sizeof(T) - first) % Length;
    head = unsigned(to_aligned < count ? to_aligned : count);
    body = first + head;
    const size_t tiles = (count - head) / tile_length;
    fragments = tiles * warp_size;
    leftovers = unsigned(count - tiles * tile_length);
  }

  // Where a fragment's first chunk begins. The threads of a warp have consecutive fragments.
  __device__ size_t start_of_fragment(size_t fragment) const {
    return body + (2 * fragment - unsigned(fragment) % warp_size) * Length;
  }
  __device__ size_t index_of_leftover(size_t leftover) const {
    return body - head + leftover + (leftover < head ? 0 : fragments * 2 * Length);
  }

  size_t body;
  size_t fragments;
  unsigned head;
  unsigned leftovers;
};

}  // namespace h16::detail
