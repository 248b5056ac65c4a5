// cub::DeviceHistogram, which half16 corrects in a way that depends on the version of CUB.
#include <cmath>
#include <half16/bfloat16.hpp>
#include <numeric>

#include "thrust/cub_calls.hpp"
// After half16's headers, which must work in either order.
#include <cub/device/device_histogram.cuh>

namespace {

std::vector<half16> every_half() {
  std::vector<half16> values(0x10000);
  for (int bits = 0; bits < 0x10000; ++bits) values[bits] = half16::from_bits(bits);
  return values;
}

// Counts every half, and checks each bin by integer arithmetic.
template <class Level>
void check_even_bins(int bins, int low, int high) {
  std::vector<int> expected(bins);
  for (const double x : every_half()) {
    if (x >= low && x < high) ++expected[std::int64_t((x - low) * 0x1p24) * bins / (std::int64_t{high - low} << 24)];
  }
  const Halves in(every_half());
  const Array<int> counts(bins);
  RUN(DeviceHistogram::HistogramEven, +in, +counts, bins + 1, Level(low), Level(high), 0x10000);
  EXPECT_EQ(counts.read<int>(), expected) << bins << " bins from " << low << " to " << high;
}

TEST_F(Cub, HistogramPuts705InBin70) {
  const Halves in(Floats{705});
  const Array<int> counts(100);
  RUN(DeviceHistogram::HistogramEven, +in, +counts, 101, half16(0), half16(1000), 1);
  EXPECT_EQ(counts.read<int>()[70], 1);
}

TEST_F(Cub, HistogramOfEvenBinsIsExact) {
  check_even_bins<half16>(5000, -60000, 60000);
  check_even_bins<float>(41, -1681, 0);
  check_even_bins<int>(100, -1, 99999);
}

// In double, -1e-30 - -1 is 1, which would put the sample in the next bin, or beyond the last.
TEST_F(Cub, HistogramKeepsATinySampleOnItsSideOfZero) {
  const Array<h16::bfloat16> in(Floats{-1e-30F, -1e-40F, 0, 1e-30F, -1});
  const Array<int> counts(1000);
  const h16::bfloat16 one = 1;
  RUN(DeviceHistogram::HistogramEven, +in, +counts, 3, -one, one, std::size_t{5});
  EXPECT_EQ(counts.read<int>(2), (std::vector{3, 2}));
  RUN(DeviceHistogram::HistogramEven, +in, +counts, 1001, -one, one - one, std::size_t{5});
  std::vector<int> expected(1000);
  expected.front() = 1;
  expected.back() = 2;
  EXPECT_EQ(counts.read<int>(), expected);
}

template <class Sample, class Level>
void check_bins_between(const Floats& samples, const Floats& levels) {
  std::vector<int> expected(levels.size() - 1);
  for (const float x : samples) {
    if (x >= levels[0] && x < levels.back())
      ++expected[std::upper_bound(levels.begin(), levels.end(), x) - levels.begin() - 1];
  }
  const Array<Sample> in(samples);
  const Array<Level> bounds(levels);
  const Array<int> counts(expected.size());
  RUN(DeviceHistogram::HistogramRange, +in, +counts, int(levels.size()), +bounds, int(samples.size()));
  EXPECT_EQ(counts.read<int>(), expected);
}

TEST_F(Cub, HistogramOfGivenBinsIsExact) {
  Floats levels(4001);
  std::iota(levels.begin(), levels.end(), -2000.0F);
  check_bins_between<half16, int>({-2000, -0.5F, 0, 49, 1001, 1999, 2000, NAN, -INFINITY}, levels);
  check_bins_between<float, half16>({-1e-9F, 0, 9.999F, 10, 1999.9F, 1e9F, NAN}, levels);
}

}  // namespace
