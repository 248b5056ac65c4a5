// CUB's device-wide algorithms on half16, against the standard library's on float.
#include <gtest/gtest.h>

#include <algorithm>
#include <cub/cub.cuh>
#include <half16/thrust.hpp>
#include <numeric>
#include <random>

#include "thrust/cub_calls.hpp"

namespace {

constexpr int n = 20000;  // Several tiles of any algorithm.

// Steps of -1, 0 and 1: every partial sum is exact, in any order.
Floats steps() {
  std::minstd_rand random(7);  // NOLINT(bugprone-random-generator-seed)
  Floats values(n);
  for (float& x : values) x = float(random() % 3) - 1;
  return values;
}

// Finite values of either sign and any size.
Floats scattered() {
  Floats values(n);
  for (int i = 0; i < n; ++i) values[i] = half16::from_bits(i * 7919 % 0x7BFF + 1 + i % 2 * 0x8000);
  return values;
}

Floats sorted(Floats values, const std::vector<int>& bounds = {0, n}) {
  for (std::size_t i = 1; i < bounds.size(); ++i) std::sort(values.begin() + bounds[i - 1], values.begin() + bounds[i]);
  return values;
}

struct Below {
  __host__ __device__ bool operator()(float x) const { return x < limit; }
  float limit;
};

TEST_F(Cub, MinimumOfThreeOneFourIsOne) {
  const Halves in(Floats{3, 1, 4}), out(1);
  RUN(DeviceReduce::Min, +in, +out, 3);
  EXPECT_EQ(out.read(), Floats{1});
}

TEST_F(Cub, FindsTheFirstMaximum) {
  const Floats x = scattered();
  const Halves in(x), out(1);
  const Array<long> index(1);
  RUN(DeviceReduce::ArgMax, +in, +out, +index, n);
  EXPECT_EQ(*+index, std::max_element(x.begin(), x.end()) - x.begin());
  EXPECT_EQ(out.read(), Floats{sorted(x).back()});
}

TEST_F(Cub, SumsExactlyIntoAnAccumulator) {
  const Floats x = scattered();
  const Halves in(x);
  const Array<h16::accumulator> out(1);
  RUN(DeviceReduce::Sum, +in, +out, n);
  EXPECT_EQ((+out)->result<double>(), std::accumulate(x.begin(), x.end(), 0.0));
}

TEST_F(Cub, ReducesSegments) {
  const Halves in(Floats{-3, -1, -4, 2, 7}), out(3);
  const Array<int> bounds(std::vector{0, 3, 3, 5});
  RUN(DeviceSegmentedReduce::Max, +in, +out, 3, +bounds, +bounds + 1);
  EXPECT_EQ(out.read(), (Floats{-1, -65504, 7}));
}

TEST_F(Cub, ScansAndTakesDifferences) {
  Floats sums = steps();
  const Halves in(sums), out(n);
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  RUN(DeviceScan::InclusiveSum, +in, +out, n);
  EXPECT_EQ(out.read(), sums);
  RUN(DeviceAdjacentDifference::SubtractLeft, +out, n);
  EXPECT_EQ(out.read(), steps());
}

TEST_F(Cub, RadixSortsByValue) {
  const Halves in(scattered()), out(n);
  RUN(DeviceRadixSort::SortKeys, +in, +out, n);
  EXPECT_EQ(out.read(), sorted(scattered()));

  // Zeros are equal and keep their order, and a NaN goes to the end that its sign says.
  const Array<std::uint16_t> bits(std::vector{0x7E00, 0, 0x8000, 0xFC00, 0, 0xFE00, 0x7C00}), order(7);
  RUN(DeviceRadixSort::SortKeys, reinterpret_cast<half16*>(+bits), reinterpret_cast<half16*>(+order), 7);
  EXPECT_EQ(order.read<int>(), (std::vector{0xFE00, 0xFC00, 0, 0x8000, 0, 0x7C00, 0x7E00}));
}

TEST_F(Cub, SortsSegments) {
  const std::vector<int> segments = {0, 2, 9, 100, 3000, n};
  const Halves in(scattered()), out(n);
  const Array<int> bounds(segments);
  RUN(DeviceSegmentedSort::SortKeys, +in, +out, n, 5, +bounds, +bounds + 1);
  EXPECT_EQ(out.read(), sorted(scattered(), segments));
  const Halves by_radix(n);
  RUN(DeviceSegmentedRadixSort::SortKeys, +in, +by_radix, n, 5, +bounds, +bounds + 1);
  EXPECT_EQ(by_radix.read(), out.read());
}

TEST_F(Cub, MergeSortsAndMerges) {
  const Halves x(scattered()), out(n);
  RUN(DeviceMergeSort::SortKeys, +x, 7000, cuda::std::less<>{});
  RUN(DeviceMergeSort::SortKeys, +x + 7000, n - 7000, cuda::std::less<>{});
  RUN(DeviceMerge::MergeKeys, +x, 7000, +x + 7000, n - 7000, +out);
  EXPECT_EQ(out.read(), sorted(scattered()));
}

TEST_F(Cub, SelectsUniqueValues) {
  Floats x = steps();
  const Halves in(x), out(n);
  const Array<int> count(1);
  RUN(DeviceSelect::Unique, +in, +out, +count, n);
  x.erase(std::unique(x.begin(), x.end()), x.end());
  EXPECT_EQ(out.read(*+count), x);
}

TEST_F(Cub, ReducesAndScansByKey) {
  const Halves keys(Floats{0.5F, 0.5F, 0.0F, -0.0F, 0.5F}), in(Floats{1, 2, 4, 8, 16}), unique(5), out(5);
  const Array<int> count(1);
  RUN(DeviceReduce::ReduceByKey, +keys, +unique, +in, +out, +count, cuda::std::plus<>{}, 5);
  EXPECT_EQ(out.read(*+count), (Floats{3, 12, 16}));
  RUN(DeviceScan::ExclusiveSumByKey, +keys, +in, +out, 5);
  EXPECT_EQ(out.read(), (Floats{0, 1, 0, 4, 0}));
}

TEST_F(Cub, TransformsWithAnOpObject) {
  const Halves x(Floats{4, 0.25F, 0});
  ASSERT_EQ(cub::DeviceTransform::Transform(+x, +x, 3, h16::op::sqrt), cudaSuccess);
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(x.read(), (Floats{2, 0.5F, 0}));
}

TEST_F(Cub, Partitions) {
  Floats x = scattered();
  const Halves in(x), out(n);
  const Array<int> count(1);
  RUN(DevicePartition::If, +in, +out, +count, n, Below{0.5F});
  const auto rest = std::stable_partition(x.begin(), x.end(), Below{0.5F});
  std::reverse(rest, x.end());
  EXPECT_EQ(*+count, rest - x.begin());
  EXPECT_EQ(out.read(), x);
}

TEST_F(Cub, CountsRunsPast2048) {
  Floats x(n, 0.0F);
  std::fill_n(x.begin(), 4097, 1.5F);
  x[9000] = -0.0F;
  const Halves in(x), values(n);
  const Array<int> lengths(n), count(1);
  RUN(DeviceRunLengthEncode::Encode, +in, +values, +lengths, +count, n);
  EXPECT_EQ(values.read(*+count), (Floats{1.5F, 0}));
  EXPECT_EQ(lengths.read<int>(*+count), (std::vector{4097, n - 4097}));
}

}  // namespace
