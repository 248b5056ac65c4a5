// Ranges of 16-bit numbers, found by comparing integers, which no compiler flag can flush or reorder.
//
// A key is a signed 16-bit integer made from a number's bits. Every target can find the greatest of those, so whatever
// is wanted of some numbers, be it their greatest or their least, gets a key that grows with it.
#pragma once

#include "../number/families.hpp"
#include "one_lane.hpp"

namespace h16::detail {

inline constexpr int least_key = lowest<short>;

// The greatest of each of Count keys. Self has make_keys(x, keys...), where all are uint16, or all vectors of those.
template <class Self, int Count>
struct greatest_keys {
  static_assert(Count == 1 || Count == 2);
  static constexpr int key_count = Count;

  HALF16_INLINE void include(uint16 x) {
    uint16 own[2]{};
    Self::make_keys(x, own[0], own[1]);
    add({{short(own[0]), short(own[1])}});
  }
  HALF16_INLINE void add(const greatest_keys& other) {
    keys[0] = other.keys[0] > keys[0] ? other.keys[0] : keys[0];
    if constexpr (Count == 2) keys[1] = other.keys[1] > keys[1] ? other.keys[1] : keys[1];
  }

  short keys[2] = {least_key, least_key};  // Always two, since a GPU moves whole words between threads.
};

// Turns bits into keys in the order of the numbers: from -inf, which is least_key, through -0 and +0 to +inf, with
// every NaN above that. Lanes is an unsigned integer or a vector of them, with Shift bits of no meaning under each
// number.
template <class Format, int Shift = 0, class Lanes>
HALF16_INLINE constexpr void make_order_keys(Lanes& x) {
  const auto flips = Lanes(Lanes(0 - (x >> (Shift + 15))) >> 1);
  x = Lanes((x ^ flips) - (Format::fraction << Shift));  // The negative NaNs wrap around.
}

template <class Format>
HALF16_INLINE constexpr int order_key_of(uint16 bits) {
  make_order_keys<Format>(bits);
  return short(bits);
}

// The way back. Every NaN becomes the same one.
template <class Format>
HALF16_INLINE constexpr uint16 bits_of_order_key(int key) {
  const auto flipped = uint16(key + Format::fraction);
  if (key > order_key_of<Format>(Format::infinity)) return Format::nan;
  return flipped >= Format::sign ? uint16(flipped ^ Format::magnitude) : flipped;
}

template <class Format>
struct greatest_number : greatest_keys<greatest_number<Format>, 1> {
  template <class Halves>
  HALF16_INLINE static void make_keys(const Halves& x, Halves& order, Halves& /*none*/) {
    order = x;
    make_order_keys<Format>(order);
  }
};

}  // namespace h16::detail
