// Narrows all 2^32 floats to bfloat16 and to each float8: as scalars to nearest, and as arrays in every mode.
#include <gtest/gtest.h>

#include <cstring>
#include <vector>

#include "cast/each_type.hpp"
#include "half16/array.hpp"
#include "reference/exact.hpp"
#include "support/bits.hpp"

namespace {

constexpr std::uint32_t block = 1 << 13;

// Rounding is monotonic, so the floats between two that give one result give it too.
template <class Word>
void fill_exact(const exact::Type& to, exact::Mode mode, std::uint32_t first, std::uint32_t count, Word* out) {
  const auto result = [&](std::uint32_t x) {
    return static_cast<Word>(exact::cast(exact::types[exact::float32], to, mode, x));
  };
  if (result(first) == result(first + count - 1)) return std::fill(out, out + count, result(first));
  fill_exact(to, mode, first, count / 2, out);
  fill_exact(to, mode, first + count / 2, count / 2, out + count / 2);
}

template <class T>
void sweep() {
  using Word = decltype(T{}.bits());
  std::vector<float> in(block);
  std::vector<T> got(block);
  std::vector<Word> expected(block);
  const auto is_right = [&] { return std::memcmp(got.data(), expected.data(), block * sizeof(T)) == 0; };
  std::uint32_t first = 0;
  do {
    for (std::uint32_t i = 0; i < block; ++i) in[i] = support::bit_cast<float>(first + i);
    for (int mode = exact::downward; mode >= exact::nearest_even; --mode) {
      fill_exact(exact::types[place_of<T>], static_cast<exact::Mode>(mode), first, block, expected.data());
      h16::convert(in.data(), got.data(), block, static_cast<h16::rounding>(mode));
      ASSERT_TRUE(is_right()) << "as an array in mode " << mode << ", from " << std::hex << first;
    }
    std::transform(in.begin(), in.end(), got.begin(), [](float x) { return T(x); });
    ASSERT_TRUE(is_right()) << "as scalars, from " << std::hex << first;
    first += block;
  } while (first != 0);
}

TEST(EveryFloat, NarrowsToBfloat16) { sweep<h16::bfloat16>(); }
TEST(EveryFloat, NarrowsToE4m3) { sweep<h16::float8_e4m3>(); }
TEST(EveryFloat, NarrowsToE5m2) { sweep<h16::float8_e5m2>(); }

}  // namespace
