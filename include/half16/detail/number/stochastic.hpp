// Stochastic rounding, and the random words that its array forms use.
#pragma once

#include "cast.hpp"

namespace h16 {
namespace detail {

// MurmurHash3's 32-bit finalizer, on one word or on a register of them.
template <class Word>
HALF16_INLINE constexpr void scramble(Word& x) {
  x = (x ^ x >> 16) * 0x85EBCA6BU;
  x = (x ^ x >> 13) * 0xC2B2AE35U;
  x = x ^ x >> 16;
}

// A function of the index, in 32-bit operations that SIMD units and GPUs have.
class random_words {
 public:
  // SplitMix64's first output, so that neighbouring seeds give unrelated keys.
  HALF16_INLINE constexpr explicit random_words(uint64 seed) : key_(seed + 0x9E3779B97F4A7C15U) {
    key_ = (key_ ^ key_ >> 30) * 0xBF58476D1CE4E5B9U;
    key_ = (key_ ^ key_ >> 27) * 0x94D049BB133111EBU;
    key_ = key_ ^ key_ >> 31;
  }

  // Turns the low halves of indices that share their high half into their random words.
  template <class Word>
  HALF16_INLINE constexpr void draw(Word& low, uint32 high) const {
    low += uint32(key_);
    scramble(low);
    low ^= uint32(key_ >> 32) ^ high;
    scramble(low);
  }

  HALF16_INLINE constexpr uint32 at(uint64 index) const {
    auto word = uint32(index);
    draw(word, uint32(index >> 32));
    return word;
  }

 private:
  uint64 key_;
};

template <class H>
HALF16_INLINE constexpr H rounded_stochastically(float x, uint32 random) {
  using format = format_of<H>;
  const decoded<binary32> d(bits_of(x));
  if (d.exponent > format::max_exponent) return H(x);
  const int exponent = d.exponent < format::min_exponent ? format::min_exponent : d.exponent;
  // |x| in ulps, with 32 fraction bits. Rounding that up keeps the comparison exact.
  const uint64 scaled = uint64{d.significand} << (32 - binary32::fraction_bits + format::fraction_bits);
  const int shift = clamped(exponent - d.exponent, 0, 48);
  const uint64 ulps = (scaled + (uint64{1} << shift) - 1) >> shift;
  uint32 size = (uint32(exponent - format::min_exponent) << format::fraction_bits) + uint32((ulps + ~random) >> 32);
  if (!format::has_infinity && size > format::largest) size = format::nan;
  return H::from_bits(typename format::bits(size | (d.negative ? format::sign : 0U)));
}

}  // namespace detail

// Rounds away from zero when random / 2^32 is less than the fraction that truncation would drop. In half16 the step
// after 65,504 counts as 65,536, and gives infinity.
template <class To = half16>
HALF16_FUNCTION constexpr To round_stochastic(float x, detail::uint32 random) {
  static_assert(detail::is_narrow<To>, "half16: round_stochastic gives a half16, a bfloat16 or a float8");
  if constexpr (detail::is_narrow<To>) return detail::rounded_stochastically<To>(x, random);
}

// The random word that the array forms of round_stochastic use for the element at this index.
HALF16_FUNCTION constexpr detail::uint32 stochastic_bits(detail::uint64 seed, detail::uint64 index) {
  return detail::random_words(seed).at(index);
}

}  // namespace h16
