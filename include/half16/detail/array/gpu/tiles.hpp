// How arrays are divided among a grid's threads. A chunk is what a thread moves with one instruction, and a tile is two
// chunks for each thread of a warp. The strays before the first tile and after the last go one to a thread.
#pragma once

#include "../../executor/gpu/chunk.hpp"
#include "../../executor/gpu/launch.hpp"

namespace h16::detail {

// An input that is the same for every element, and so is its own chunk.
template <class T>
struct single_value {
  __device__ T operator[](int /*i*/) const { return value; }

  T value;
};

template <class T>
HALF16_HOST_FUNCTION bool is_usable(single_value<T> /*input*/) {
  return true;
}

// A thread's share of a tile.
template <class Chunk>
struct two_chunks {
  Chunk first;
  Chunk second;
};

// Out of line, or else aligned arrays would pay for these loads as predicated instructions.
template <int Length, class T>
__device__ HALF16_NOINLINE two_chunks<typename chunk<T, Length>::word> gather_share(const T* from) {
  using word = typename chunk<T, Length>::word;
  two_chunks<chunk<T, Length>> share;
#pragma unroll
  for (int k = 0; k < Length; ++k) {
    share.first.items[k] = from[k];
    share.second.items[k] = from[warp_size * Length + k];
  }
  return {bit_cast<word>(share.first), bit_cast<word>(share.second)};
}

// Only one array decides where tiles begin, so another may be misaligned. All threads then take the same branch.
template <int Length, class T>
__device__ two_chunks<chunk<T, Length>> load_share(const T* array, size_t i) {
  using part = chunk<T, Length>;
  using word = typename part::word;
  const auto* const words = reinterpret_cast<const word*>(array + i);
  const two_chunks<word> share = reinterpret_cast<size_t>(array + i) % sizeof(word) == 0
                                     ? two_chunks<word>{words[0], words[warp_size]}
                                     : gather_share<Length>(array + i);
  return {bit_cast<part>(share.first), bit_cast<part>(share.second)};
}
template <int Length, class T>
__device__ two_chunks<single_value<T>> load_share(single_value<T> input, size_t /*i*/) {
  return {input, input};
}

template <class T>
__device__ chunk<T, 1> load_stray(const T* array, size_t i) {
  return {{array[i]}};
}
template <class T>
__device__ single_value<T> load_stray(single_value<T> input, size_t /*i*/) {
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
    shares = tiles * warp_size;
    strays = unsigned(count - tiles * tile_length);
  }

  // Where a share's first chunk begins. The threads of a warp have consecutive shares.
  __device__ size_t start_of_share(size_t share) const {
    return body + (2 * share - unsigned(share) % warp_size) * Length;
  }
  __device__ size_t index_of_stray(size_t stray) const {
    return body - head + stray + (stray < head ? 0 : shares * 2 * Length);
  }

  size_t body;
  size_t shares;
  unsigned head;
  unsigned strays;
};

}  // namespace h16::detail
