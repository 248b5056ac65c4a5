// How a group of threads, which is a block or some lanes of a warp, holds a row of 16-bit numbers or of floats.
//
//   vector     16 bytes, which one instruction moves
//   chunk      eight neighbouring elements: one vector, or two of floats
//   tile       a few chunks for each thread of the group. Neighbouring threads have neighbouring chunks.
//   fragment   one thread's chunks of a tile, in its registers
//   part       the tiles of a row that one group does, where several share the row
//   step       the distance between a row's elements. Unless it is 1, they move one by one.
//
// Vectors are aligned in memory, so the first tile may start before the row does, and the last end after it. A fragment
// has padding in those places, and no byte outside the row is touched.
#pragma once

#include "chunk.hpp"

namespace h16::detail {

inline constexpr int elements_in_chunk = 8;

template <class T>
inline constexpr int elements_in_vector = 16 / sizeof(T);

// How many places of the first chunk come before the row.
template <class T>
HALF16_INLINE int head_of_row(const T* row) {
  return int(reinterpret_cast<size_t>(row) / sizeof(T) % elements_in_vector<T>);
}

// Every `count`th tile, from tile `index` on. By default, the whole row.
struct row_part {
  unsigned index = 0;
  unsigned count = 1;
};

// A store that knows its memory to be global is sure to stay one instruction.
enum class memory_space : bool { global, any };

template <class Bits>
using vector_of = chunk<Bits, elements_in_vector<Bits>>;

__device__ inline bool starts_a_vector(const void* at, size_t step) {
  return reinterpret_cast<size_t>(at) % sizeof(uint4) == 0 && step == 1;
}

template <memory_space Space, class Bits>
__device__ void store_vector(Bits* to, uint4 words) {
  if constexpr (Space == memory_space::global) {
    bit_cast<vector_of<Bits>>(words).store(to);
  } else {
    *reinterpret_cast<uint4*>(to) = words;
  }
}

// These two move the elements of a vector that have a bit in `wanted`. They are out of line, or else whole and aligned
// tiles would pay for them as predicated instructions.
template <class Bits>
static __device__ HALF16_NOINLINE uint4 gather_vector(const Bits* from, size_t step, uint32 wanted, Bits padding) {
  constexpr uint32 all = (1U << elements_in_vector<Bits>)-1;
  if ((wanted & all) == all && starts_a_vector(from, step)) return *reinterpret_cast<const uint4*>(from);
  vector_of<Bits> x;
#pragma unroll
  for (int k = 0; k < elements_in_vector<Bits>; ++k) x.items[k] = (wanted >> k & 1) != 0 ? from[k * step] : padding;
  return bit_cast<uint4>(x);
}
template <memory_space Space, class Bits>
static __device__ HALF16_NOINLINE void scatter_vector(Bits* to, size_t step, uint32 wanted, uint4 words) {
  constexpr uint32 all = (1U << elements_in_vector<Bits>)-1;
  if ((wanted & all) == all && starts_a_vector(to, step)) return store_vector<Space>(to, words);
  const auto x = bit_cast<vector_of<Bits>>(words);
#pragma unroll
  for (int k = 0; k < elements_in_vector<Bits>; ++k) {
    if ((wanted >> k & 1) != 0) to[k * step] = x[k];
  }
}

// Bits is uint16 or uint32.
template <class Bits, int Elements>
struct row_fragment {
  static constexpr int vectors = Elements / elements_in_vector<Bits>;

  __device__ static row_fragment filled(Bits bits) {
    row_fragment all;
#pragma unroll
    for (uint32& word : all.words) word = sizeof(Bits) == 2 ? bits * 0x10001U : bits;
    return all;
  }

  // Vector c, which for 16-bit numbers is chunk c.
  [[nodiscard]] __device__ uint4 chunk_at(int c) const {
    return {words[4 * c], words[4 * c + 1], words[4 * c + 2], words[4 * c + 3]};
  }
  __device__ void set_chunk(int c, uint4 x) {
    words[4 * c] = x.x, words[4 * c + 1] = x.y, words[4 * c + 2] = x.z, words[4 * c + 3] = x.w;
  }

  uint32 words[4 * size_t{vectors}];
};

// Where one thread's fragment of one tile lies. It serves any array of the row's length, such as the output or a
// weight, though one that is aligned otherwise than the row moves element by element.
template <int Chunks>
class row_layout {
  template <class T>
  using bits_of_element = conditional<sizeof(T) == 2, uint16, uint32>;

 public:
  static constexpr int chunks = Chunks;
  static constexpr int elements = Chunks * elements_in_chunk;

  template <class T>
  using fragment_of = row_fragment<bits_of_element<T>, elements>;
  using fragment = fragment_of<uint16>;

  template <class T>
  __device__ row_layout(const T* row, size_t n, size_t tile, unsigned rank, unsigned group_size)
      : start_(int64((tile * group_size * Chunks + rank) * elements_in_chunk) - head_of_row(row)),
        stride_(int(group_size) * elements_in_chunk) {
    const int64 left = int64(n) - start_;
    if (start_ >= 0 && left >= offset_of(Chunks - 1) + elements_in_chunk) return;
    in_row = 0;
#pragma unroll
    for (int c = 0; c < Chunks; ++c) {
      in_row |= ((1U << clamped<int64>(left - offset_of(c), 0, elements_in_chunk)) - 1) << c * elements_in_chunk;
    }
    if (start_ < 0) in_row &= ~0U << -start_;
  }

  [[nodiscard]] __device__ size_t column_of(int k) const {
    return size_t(start_ + (offset_of(int(unsigned(k) / elements_in_chunk)) + (k & (elements_in_chunk - 1))));
  }
  [[nodiscard]] __device__ bool has_elements_in_chunk(int c) const { return uint8(in_chunk(c)) != 0; }
  [[nodiscard]] __device__ size_t first_column_in_chunk(int c) const {
    return c == 0 && start_ < 0 ? 0 : column_of(c * elements_in_chunk);
  }

  // The layout of Count of its chunks, from chunk c on.
  template <int Count>
  [[nodiscard]] __device__ row_layout<Count> chunks_from(int c) const {
    return {start_ + offset_of(c), stride_, in_chunk(c) & row_layout<Count>::all_elements};
  }

  // A null array is all padding.
  template <class T>
  [[nodiscard]] __device__ fragment_of<T> load(const T* array, bits_of_element<T> padding, size_t step = 1) const {
    if (array == nullptr) return fragment_of<T>::filled(padding);
    const auto* const from = reinterpret_cast<const bits_of_element<T>*>(array) + start_ * int64(step);
    fragment_of<T> x;
    if (is_whole(from, step)) {
#pragma unroll
      for (int v = 0; v < fragment_of<T>::vectors; ++v)
        x.set_chunk(v, *reinterpret_cast<const uint4*>(from + offset_of_vector<T>(v)));
    } else {
#pragma unroll
      for (int v = 0; v < fragment_of<T>::vectors; ++v) {
        x.set_chunk(v, gather_vector(from + offset_of_vector<T>(v) * int64(step), step, in_vector<T>(v), padding));
      }
    }
    return x;
  }

  template <memory_space Space = memory_space::global, class T>
  __device__ void store(T* array, const fragment_of<T>& x, size_t step = 1) const {
    auto* const to = reinterpret_cast<bits_of_element<T>*>(array) + start_ * int64(step);
    if (is_whole(to, step)) {
#pragma unroll
      for (int v = 0; v < fragment_of<T>::vectors; ++v) store_vector<Space>(to + offset_of_vector<T>(v), x.chunk_at(v));
    } else {
#pragma unroll
      for (int v = 0; v < fragment_of<T>::vectors; ++v) {
        scatter_vector<Space>(to + offset_of_vector<T>(v) * int64(step), step, in_vector<T>(v), x.chunk_at(v));
      }
    }
  }

  static constexpr uint32 all_elements = ~0U >> (32 - elements);
  uint32 in_row = all_elements;  // a bit for each element of the fragment that is not padding

 private:
  template <int>
  friend class row_layout;

  __device__ row_layout(int64 start, int stride, uint32 present) : in_row(present), start_(start), stride_(stride) {}

  __device__ int offset_of(int c) const { return c * stride_; }
  __device__ uint32 in_chunk(int c) const { return in_row >> c * elements_in_chunk; }
  template <class T>
  __device__ int offset_of_vector(int v) const {
    return offset_of(v * elements_in_vector<T> / elements_in_chunk) + v * elements_in_vector<T> % elements_in_chunk;
  }
  template <class T>
  __device__ uint32 in_vector(int v) const {
    return in_row >> v * elements_in_vector<T>;
  }
  __device__ bool is_whole(const void* at, size_t step) const {
    return in_row == all_elements && starts_a_vector(at, step);
  }

  int64 start_;  // the column of the first element
  int stride_;   // from one chunk to the next
};

// Calls work(layout) for this thread's fragment of each tile in a part of a row of n elements.
template <class Layout, class Group, class T, class Work>
__device__ void for_each_tile(const Group& group, const T* row, size_t n, row_part part, Work work) {
  const size_t tile_length = size_t{group.size} * Layout::elements;
#pragma unroll 1
  for (size_t tile = part.index; tile * tile_length < n + size_t(head_of_row(row)); tile += part.count) {
    work(Layout(row, n, tile, group.rank, group.size));
  }
}

}  // namespace h16::detail
