// The greatest of some 16-bit numbers, and where it comes first. It is all done on bits, which no flag can flush.
#pragma once

#include "../format/bit_conversion.hpp"
#include "../number/families.hpp"

namespace h16::detail {

// Turns bits into keys, which as signed integers run from -inf through -0 and +0 to +inf, with every NaN above that.
// Lanes is an unsigned integer or a vector of them, with Padding bits of no meaning under each number.
template <class Format, int Padding = 0, class Lanes>
HALF16_INLINE constexpr void make_keys(Lanes& x) {
  const auto flips = Lanes(Lanes(0 - (x >> (Padding + 15))) >> 1);
  x = Lanes((x ^ flips) - (Format::fraction << Padding));  // The negative NaNs wrap around.
}

template <class Format>
HALF16_INLINE constexpr int key_of(uint16 bits) {
  make_keys<Format>(bits);
  return short(bits);
}

inline constexpr int least_key = lowest<short>;

// On a GPU, bits_at would copy byte by byte.
template <class T>
HALF16_INLINE int key_at(const T* element) {
  return key_of<format_of<T>>(HALF16_DEVICE != 0 ? element->bits() : bits_at(element));
}

// A key above an index that counts down, so that of two peaks the greater integer wins. Zero stands for no elements.
template <class Format>
struct peak {
  HALF16_INLINE static constexpr peak of(int key) { return {uint64(key - least_key) << index_bits}; }

  // Both zeros get one key here, as do all NaNs, so that the first of them wins.
  HALF16_INLINE static constexpr peak at(int key, size_t index) {
    constexpr int zero = key_of<Format>(0);
    constexpr int first_nan = key_of<Format>(Format::first_nan);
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
    const auto flipped = uint16(key() + Format::fraction);
    const auto own = key() > key_of<Format>(Format::infinity) ? Format::nan
                     : flipped >= Format::sign                ? uint16(flipped ^ Format::magnitude)
                                                              : flipped;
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
