// Atomics and warp shuffles.
#include <gtest/gtest.h>

#include <numeric>

#include "device/builds.hpp"
#include "reference/binary16.hpp"
#include "reference/expected.hpp"

namespace {

using harness::Buffer;
using reference::Bits;
using Halves = std::vector<Bits>;

HALF16_ON_EACH_BUILD(Atomics, atomics);

constexpr Bits neighbour = 0x7D55;  // A signalling NaN, which any arithmetic would change.

Bits half(double x) { return reference::truncated(x); }

TEST_P(Atomics, UpdateAsTheFunctionsDoAndReturnTheOldValue) {
  for (const auto& [operation, function] : {std::pair{"add", "add"}, {"min", "fmin"}, {"max", "fmax"}}) {
    const reference::Cases all = reference::expected(function);
    reference::Cases cases = all.every(all.size() / 20000 | 1);
    for (Halves* column : {&cases.x, &cases.y, &cases.value}) column->resize(column->size() / 64 * 64);
    for (const auto& [type, lanes] : {std::pair{"_half16", 1U}, {"_half", 1U}, {"_half16x2", 2U}, {"_half2", 2U}}) {
      const Buffer cells(cases.x);
      const Buffer values(cases.y);
      const harness::Grid grid{static_cast<unsigned>(cases.size()) / lanes / 32, 32};
      kernels().launch(std::string(operation) + type, grid, cells.data(), 0UL, 1UL, values.data());
      EXPECT_EQ(reference::wrong_values(cases, cells.read().data()), "") << type;
      EXPECT_TRUE(values.read() == cases.x) << operation << type;
    }
  }
}

struct Contest {
  const char* operation;
  double result;
};

// From 0.5, with each multiple of 0.5 from -20 to 27.5. Every partial sum is exact.
constexpr Contest contests[] = {{"add", 360.5}, {"min", -20}, {"max", 27.5}};

Halves contenders() {
  Halves values;
  for (int i = 0; i < 96; ++i) values.push_back(half((i * 37 % 96 - 40) / 2.0));
  return values;
}

TEST_P(Atomics, LoseNoUpdateAndLeaveTheNeighboursAlone) {
  for (const Contest& contest : contests) {
    const std::string name = contest.operation;
    const Halves before = {neighbour, half(0.5), neighbour};
    const Halves after = {neighbour, half(contest.result), neighbour};
    for (const std::size_t offset : {0UL, 1UL}) {
      const Buffer cells(before, offset);
      kernels().launch(name + "_half16", {3, 32}, cells.data(), 1UL, 0UL, Buffer(contenders()).data());
      EXPECT_EQ(cells.read(), after) << name << " at offset " << offset;
    }
    const Buffer cells(before);
    kernels().launch(name + "_shared", {1, 96}, cells.data(), Buffer(contenders()).data());
    EXPECT_EQ(cells.read(), after) << name << " in shared memory";
  }
}

// A 32-bit access would cross the end of this array.
TEST_P(Atomics, StayInsideAnArrayOfOne) {
  for (const std::size_t offset : {0UL, 1UL}) {
    const Buffer cell(Halves{half(1)}, offset);
    kernels().launch("max_half16", {1, 1}, cell.data(), 0UL, 0UL, Buffer(Halves{half(3)}).data());
    EXPECT_EQ(cell.read(), Halves{half(3)});
  }
}

TEST_P(Atomics, ShufflesMoveBitsAsCudasMoveFloats) {
  std::vector<float> lanes(32);
  std::iota(lanes.begin(), lanes.end(), 0.0F);
  const auto single_of = [](float lane) { return static_cast<Bits>(0xFC01 + static_cast<int>(lane)); };
  const auto pair_of = [&](float lane) { return std::uint32_t{single_of(lane)} << 16 | static_cast<Bits>(lane); };
  const auto each = [](const std::vector<float>& from, auto make) {
    std::vector<decltype(make(0))> made(from.size());
    std::transform(from.begin(), from.end(), made.begin(), make);
    return made;
  };
  for (const std::string name : {"shfl_sync", "shfl_up_sync", "shfl_down_sync", "shfl_xor_sync"}) {
    for (const int width : {32, 8}) {
      const Buffer singles(each(lanes, single_of));
      const Buffer pairs(each(lanes, pair_of));
      const Buffer floats(lanes);
      kernels().launch(name + "_kernel", {1, 32}, singles.data(), pairs.data(), floats.data(), 5, width);
      const std::vector<float> sources = floats.read();
      EXPECT_NE(sources, lanes) << name;
      EXPECT_EQ(singles.read(), each(sources, single_of)) << name << " in groups of " << width;
      EXPECT_EQ(pairs.read(), each(sources, pair_of)) << name << " in groups of " << width;
    }
  }
}

}  // namespace
