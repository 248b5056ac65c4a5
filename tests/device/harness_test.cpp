#include "device/harness.hpp"

#include <gtest/gtest.h>

#include <set>

extern "C" const char harness_ptx[];

namespace {

TEST(DeviceHarness, CatchesWritesBesideABuffer) {
  harness::Kernels kernels(harness_ptx);
  for (const int index : {-1, 3}) {
    const harness::Buffer<int> buffer(std::vector<int>(3), 1);
    kernels.launch("store_at", {}, buffer.data(), 2);
    EXPECT_EQ(buffer.read(), (std::vector<int>{0, 0, 1}));
    EXPECT_THROW(kernels.launch("store_at", {}, buffer.data(), index), std::runtime_error);
  }
}

TEST(DeviceHarness, VariesOnlyApproximateInstructions) {
  harness::Kernels kernels(harness_ptx);
  std::set<float> results;
  kernels.under_every_error_model(
      [&](const char* /*model*/) { results.insert(kernels.map<float>("fast_exp2", std::vector<float>{0.5F})[0]); });
  EXPECT_GE(results.size(), harness::simulated() ? 3U : 1U);
  for (const float result : results) EXPECT_FLOAT_EQ(result, 1.41421356F);

  int runs = 0;
  kernels.under_every_error_model([&](const char* /*model*/) {
    kernels.launch("store_at", {}, harness::Buffer<int>(1).data(), 0);
    ++runs;
  });
  EXPECT_EQ(runs, 1);
}

TEST(DeviceHarness, RunsShufflesAndAtomicsOnAStructArgument) {
  const harness::Buffer<std::uint16_t> total(std::vector<std::uint16_t>{0, 0});
  const struct {
    std::uint16_t factor;
    std::uint16_t* total;
  } halve{0x3800, total.data()};
  harness::Kernels(harness_ptx).launch("sum_lanes", {2, 64}, halve);
  EXPECT_EQ(total.read(), (std::vector<std::uint16_t>{0x63c0, 0}));  // 4 * 496 / 2
}

}  // namespace
