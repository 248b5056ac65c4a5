// The greatest of some 16-bit numbers, and where it comes first. It is all done on bits, which no flag can flush.
#pragma once

#include "../exact/keys.hpp"

namespace h16::detail {

// On a GPU, bits_at would copy byte by byte.
template <class T>
HALF16_INLINE int key_at(const T* element) {
  return order_key_of<format_of<T>>(HALF16_DEVICE != 0 ? element->bits() : bits_at(element));
}

// A key above an index that counts down, so that of two peaks the greater integer wins. Zero stands for no elements.
template <class Format>
struct peak {
  HALF16_INLINE static constexpr peak of(int key) { return {uint64(key - least_key) << index_bits}; }

  // Both zeros get one key here, as do all NaNs, so that the first of them wins.
  HALF16_INLINE static constexpr peak at(int key, size_t index) {
    constexpr int zero = order_key_of<Format>(0);
    constexpr int first_nan = order_key_of<Format>(Format::first_nan);
    return {of(key == zero ? zero - 1 : key > first_nan ? first_nan : key).bits | (last_index - index)};
  }

  HALF16_INLINE constexpr void add(const peak& other) { bits = other.bits > bits ? other.bits : bits; }

  [[nodiscard]] HALF16_INLINE constexpr int key() const { return int(bits >> index_bits) + least_key; }
  [[nodiscard]] HALF16_INLINE constexpr size_t index() const { return bits == 0 ? 0 : size_t(~bits & last_index); }

  // For a peak whose index is only that of a run of elements: the peak at the first of them that has its value.
  template <class T>
  [[nodiscard]] HALF16_INLINE peak located_in(const T* row) const {
    if (bits == 0) return *this;
    size_t i = index();
    while (key_at(row + i) < key()) ++i;
    return at(key(), i);
  }

  template <class R>
  [[nodiscard]] HALF16_INLINE constexpr R value() const {
    const uint16 own = bits_of_order_key<Format>(key());
    if constexpr (is_same<format_of<R>, Format>) {
      return R::from_bits(own);
    } else if constexpr (is_single<R>) {
      return R::from_bits(narrow<format_of<R>, binary32>(widen<binary32, Format>(own)));
    } else {
      return bit_cast<R>(opaque(widen<format_of<R>, Format>(own)));
    }
  }

  static constexpr int index_bits = 48;
  static constexpr uint64 last_index = (uint64{1} << index_bits) - 1;

  uint64 bits;
};

}  // namespace h16::detail
