// Where the walk's inputs come from: an array, one value for every element, or a count. Each gives an element or a
// block of them in registers, and can be advanced.
#pragma once

#include <cstring>

#include "../../base/cache_hints.hpp"
#include "../../simd/batch.hpp"
#include "../../simd/float8_lanes.hpp"

namespace h16::detail {

// A multiple of every target's lane count.
inline constexpr size_t block_size = 64;

template <class T>
struct repeated {
  HALF16_INLINE const T& operator[](size_t) const { return value; }
  HALF16_INLINE repeated operator+(size_t) const { return *this; }

  T value;
};

// first, first + 1, ..., modulo 2^32.
struct counting {
  HALF16_HOST_INLINE uint32 operator[](size_t i) const { return first + uint32(i); }
  HALF16_HOST_INLINE counting operator+(size_t i) const { return {(*this)[i]}; }

  uint32 first;
};

// 16-bit numbers come as a batch, float8 and float as F, and integers as the int32 in each lane of an F.
template <class F, class T>
HALF16_HOST_INLINE auto load_block(const T* from) {
  if constexpr (is_half<T>) {
    return batch<ours<T>, F>(from);
  } else if constexpr (is_float8<T>) {
    return from_float8<format_of<T>>(integer_lanes<F>::load(reinterpret_cast<const uint8*>(from)));
  } else {
    return integer_lanes<F>::load(from);
  }
}

// A lone integer stays one, so that a function that takes an integer has its value.
template <class F, class T>
HALF16_HOST_INLINE auto load_block(repeated<T> source) {
  if constexpr (is_single<T>) {
    return batch<T, F>(source.value);
  } else {
    return source.value;
  }
}

template <class F>
HALF16_HOST_INLINE F load_block(counting source) {
  static constexpr struct lane_numbers {
    HALF16_HOST_INLINE constexpr lane_numbers() {
      for (uint32 i = 0; i < block_size; ++i) items[i] = i;
    }
    uint32 items[block_size]{};
  } numbers;
  return add_bits(integer_lanes<F>::each(source.first), F::load(&numbers.items[0]));
}

// An input's bytes for each element.
template <class Source>
inline constexpr size_t bytes_of = 0;
template <class T>
inline constexpr size_t bytes_of<const T*> = sizeof(T);

template <class Source>
HALF16_HOST_INLINE bool starts_at([[maybe_unused]] Source source, [[maybe_unused]] const void* address) {
  if constexpr (bytes_of<Source> != 0) return source == address;
  return false;
}

template <size_t Count, class Source>
HALF16_HOST_INLINE void prefetch_block([[maybe_unused]] Source source, [[maybe_unused]] size_t lead) {
  if constexpr (bytes_of<Source> != 0) prefetch<Count * bytes_of<Source>>(source, lead);
}

// The last elements of an input, safe to read as a whole block.
template <class Source>
struct padded {
  HALF16_HOST_INLINE padded(Source from, size_t) : source(from) {}
  Source source;
};

template <class T>
struct padded<const T*> {
  HALF16_HOST_INLINE padded(const T* from, size_t count) { std::memcpy(bytes, from, count * sizeof(T)); }

  alignas(T) uint8 bytes[block_size * sizeof(T)]{};
  const T* source = reinterpret_cast<const T*>(bytes);
};

}  // namespace h16::detail
