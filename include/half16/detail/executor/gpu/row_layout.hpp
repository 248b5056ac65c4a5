// How a group of threads, which is a block or some lanes of a warp, holds a row of 16-bit numbers.
//
//   chunk      eight neighbouring elements, which one instruction moves
//   tile       a few chunks for each thread of the group. Neighbouring threads have neighbouring chunks.
//   fragment   one thread's chunks of a tile, in its registers
//   part       the tiles of a row that one group does, where several share the row
//
// Chunks are aligned in memory, so the first tile may start before the row does, and the last end after it. A fragment
// has padding in those places, and no byte outside the row is touched.
#pragma once

#include "chunk.hpp"

namespace h16::detail {

inline constexpr int elements_in_chunk = 8;

// How many places of the first chunk come before the row.
HALF16_INLINE int head_of_row(const void* row) {
  return int(reinterpret_cast<size_t>(row) / sizeof(uint16) % elements_in_chunk);
}

// Every `count`th tile, from tile `index` on. By default, the whole row.
struct row_part {
  unsigned index = 0;
  unsigned count = 1;
};

using chunk_of_bits = chunk<uint16, elements_in_chunk>;

__device__ inline bool starts_a_chunk(const uint16* at) { return reinterpret_cast<size_t>(at) % sizeof(uint4) == 0; }

// These two move the elements of a chunk that have a bit in `wanted`. They are out of line, or else whole and aligned
// tiles would pay for them as predicated instructions.
static __device__ HALF16_NOINLINE inline uint4 gather_chunk(const uint16* from, uint32 wanted, uint16 padding) {
  if (uint8(wanted) == 0xFF && starts_a_chunk(from)) return *reinterpret_cast<const uint4*>(from);
  chunk_of_bits x;
#pragma unroll
  for (int k = 0; k < elements_in_chunk; ++k) x.items[k] = (wanted >> k & 1) != 0 ? from[k] : padding;
  return bit_cast<uint4>(x);
}
static __device__ HALF16_NOINLINE inline void scatter_chunk(uint16* to, uint32 wanted, uint4 words) {
  const auto x = bit_cast<chunk_of_bits>(words);
  if (uint8(wanted) == 0xFF && starts_a_chunk(to)) return x.store(to);
#pragma unroll
  for (int k = 0; k < elements_in_chunk; ++k) {
    if ((wanted >> k & 1) != 0) to[k] = x[k];
  }
}

// Where one thread's fragment of one tile lies. It serves any array of the row's length, such as the output or a
// weight, though one that is aligned otherwise than the row moves element by element.
template <int Chunks>
class row_layout {
 public:
  static constexpr int chunks = Chunks;
  static constexpr int elements = Chunks * elements_in_chunk;

  struct fragment {
    __device__ static fragment filled(uint16 bits) {
      fragment all;
#pragma unroll
      for (uint32& word : all.words) word = bits * 0x10001U;
      return all;
    }

    [[nodiscard]] __device__ uint4 chunk_at(int c) const {
      return {words[4 * c], words[4 * c + 1], words[4 * c + 2], words[4 * c + 3]};
    }
    __device__ void set_chunk(int c, uint4 x) {
      words[4 * c] = x.x, words[4 * c + 1] = x.y, words[4 * c + 2] = x.z, words[4 * c + 3] = x.w;
    }

    uint32 words[size_t{elements / 2}];
  };

  __device__ row_layout(const void* row, size_t n, size_t tile, unsigned rank, unsigned group_size)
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

  // A null array is all padding.
  [[nodiscard]] __device__ fragment load(const void* array, uint16 padding) const {
    if (array == nullptr) return fragment::filled(padding);
    const uint16* const from = static_cast<const uint16*>(array) + start_;
    fragment x;
    if (is_whole(from)) {
#pragma unroll
      for (int c = 0; c < Chunks; ++c) x.set_chunk(c, *reinterpret_cast<const uint4*>(from + offset_of(c)));
    } else {
#pragma unroll
      for (int c = 0; c < Chunks; ++c) {
        x.set_chunk(c, gather_chunk(from + offset_of(c), in_chunk(c), padding));
      }
    }
    return x;
  }

  // To global memory.
  __device__ void store(void* array, const fragment& x) const {
    uint16* const to = static_cast<uint16*>(array) + start_;
    if (is_whole(to)) {
#pragma unroll
      for (int c = 0; c < Chunks; ++c) bit_cast<chunk_of_bits>(x.chunk_at(c)).store(to + offset_of(c));
    } else {
#pragma unroll
      for (int c = 0; c < Chunks; ++c) scatter_chunk(to + offset_of(c), in_chunk(c), x.chunk_at(c));
    }
  }

  static constexpr uint32 all_elements = ~0U >> (32 - elements);
  uint32 in_row = all_elements;  // a bit for each element of the fragment that is not padding

 private:
  __device__ int offset_of(int c) const { return c * stride_; }
  __device__ uint32 in_chunk(int c) const { return in_row >> c * elements_in_chunk; }
  __device__ bool is_whole(const uint16* at) const { return in_row == all_elements && starts_a_chunk(at); }

  int64 start_;  // the column of the first element
  int stride_;   // from one chunk to the next
};

// Calls work(layout) for this thread's fragment of each tile in a part of a row of n elements.
template <class Layout, class Group, class Work>
__device__ void for_each_tile(const Group& group, const void* row, size_t n, row_part part, Work work) {
  const size_t tile_length = size_t{group.size} * Layout::elements;
#pragma unroll 1
  for (size_t tile = part.index; tile * tile_length < n + size_t(head_of_row(row)); tile += part.count) {
    work(Layout(row, n, tile, group.rank, group.size));
  }
}

}  // namespace h16::detail
