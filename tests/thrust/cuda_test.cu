// Thrust on the CUDA system and CUB's device algorithms, which need a GPU, and block_kernels.cu, which does not.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>

#include "device/harness.hpp"
#include "thrust/any_system.hpp"

extern "C" const char block_ptx[];

namespace {

// CUB is called once for the size of its scratch memory, and again to do the work.
template <class Algorithm>
std::vector<Bits> run_cub(const std::vector<Bits>& input, std::size_t results, Algorithm algorithm) {
  const auto in = to_device<half16>(input);
  thrust::device_vector<half16> out(results);
  const auto call = [&](void* scratch, std::size_t& size) {
    EXPECT_EQ(algorithm(scratch, size, in.data().get(), out.data().get(), static_cast<int>(in.size())), cudaSuccess);
  };
  std::size_t size = 0;
  call(nullptr, size);
  thrust::device_vector<half16> scratch(size / sizeof(half16) + 1);
  call(scratch.data().get(), size);
  return to_bits(out);
}

using Cub = Thrust;

TEST_F(Cub, MinimumOfThreeOneFourIsOne) {
  const auto minimum = [](auto&&... arguments) { return cub::DeviceReduce::Min(arguments...); };
  EXPECT_EQ(run_cub({0x4200, 0x3C00, 0x4400}, 1, minimum), std::vector<Bits>{0x3C00});
}

TEST_F(Cub, RadixSortsByValue) {
  const auto sort = [](auto&&... arguments) { return cub::DeviceRadixSort::SortKeys(arguments...); };
  EXPECT_EQ(run_cub(shuffled(ascending()), ascending().size(), sort), ascending());
}

TEST(BlockKernels, SeedReductionsFromTheLimits) {
  harness::Kernels kernels(block_ptx);
  EXPECT_EQ(kernels.map<Bits>("block_minimum", std::vector<Bits>{0x4200, 0x3C00, 0x4400})[0], 0x3C00);
  EXPECT_EQ(kernels.map<Bits>("block_maximum", std::vector<Bits>{0xC200, 0xBC00, 0xC400})[0], 0xBC00);
}

TEST(BlockKernels, RadixSortByValue) {
  std::vector<Bits> sorted(64);
  const std::vector<Bits> all = ascending();
  for (std::size_t i = 0; i < 64; ++i) sorted[i] = all[i * (all.size() - 1) / 63];
  const harness::Buffer keys(shuffled(sorted));
  harness::Kernels(block_ptx).launch("block_sort", {1, 64}, keys.data());
  EXPECT_EQ(keys.read(), sorted);
}

TEST(BlockKernels, SumExactly) {
  const std::vector<Bits> terms = {0x7BFF, 0x7BFF, 0x0001, 0xFBFF, 0xFBFF};
  EXPECT_EQ(harness::Kernels(block_ptx).map<Bits>("block_exact_sum", terms)[0], 0x0001);
}

TEST(BlockKernels, EvaluateAnExpression) {
  harness::Kernels kernels(block_ptx);
  const reference::Cases cases = mixed_cases();
  for (const char* kernel : {"mixed_on_half16", "mixed_on_cuda_half"}) {
    kernels.under_every_error_model([&](const char* model) {
      EXPECT_EQ(wrong_values(cases, kernels.map<Bits>(kernel, cases.x, cases.y).data()), "") << kernel << ", " << model;
    });
  }
}

}  // namespace
