// The algorithms in which Thrust would count in half16, in each form: versions of Thrust route them differently.
#include <gtest/gtest.h>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/sequence.h>

#include <half16/bfloat16.hpp>
#include <half16/thrust.hpp>

#include "reference/functions.hpp"

namespace {

using h16::half16;

// Indices round in half16 from 2,049 on, and overflow from 65,520.
constexpr int n = 80000;

// The first element that is not first + i * step rounded once, or n.
int first_wrong(const thrust::device_vector<half16>& x, double first, double step) {
  const half16* elements = thrust::raw_pointer_cast(x.data());
  int i = 0;
  while (i < n && elements[i].bits() == reference::narrow(first + i * step)) ++i;
  return i;
}

TEST(Sequence, RoundsEachElementOnceInEveryForm) {
  thrust::device_vector<half16> x(n);
  thrust::sequence(x.begin(), x.end());
  EXPECT_EQ(first_wrong(x, 0, 1), n);
  thrust::sequence(x.begin(), x.end(), half16(-30000));
  EXPECT_EQ(first_wrong(x, -30000, 1), n);
  thrust::sequence(x.begin(), x.end(), half16(-3000), half16(0.25));
  EXPECT_EQ(first_wrong(x, -3000, 0.25), n);
}

// 257 is a tie in bfloat16, and the first value is too small to show beside it in double.
TEST(Sequence, LetsATinyFirstValueBreakATie) {
  thrust::device_vector<h16::bfloat16> x(258);
  thrust::sequence(x.begin(), x.end(), h16::bfloat16(1e-30), h16::bfloat16(1));
  EXPECT_EQ(float(h16::bfloat16(x[257])), 258);
}

TEST(Sequence, CountingIteratorRoundsEachElementOnce) {
  thrust::device_vector<half16> x(n);
  const auto first = thrust::make_counting_iterator(half16(-30000));
  thrust::copy(first, first + n, x.begin());
  EXPECT_EQ(first_wrong(x, -30000, 1), n);
}

}  // namespace
