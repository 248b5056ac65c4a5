// What bfloat16 shares with half16 on the device: CUDA's types, arrays, calls inside kernels, Thrust and CUB.
#include <cuda_bf16.h>
#include <gtest/gtest.h>

#include <half16/device.hpp>
#include <half16/quant.hpp>

// Operators on CUDA's type may be used with all of ours in sight, before bfloat16.hpp has come.
using namespace h16;
__device__ bool is_negative(__nv_bfloat16 x) { return x + x < -x; }

#include "formats/shared.hpp"

// The other order from that of tests/portability.
#include <algorithm>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <half16/thrust.hpp>

#include "thrust/needs_device.hpp"

namespace {

using formats::bits_of;
using formats::bits_of_each;

template <class T>
std::shared_ptr<T[]> managed(const std::vector<T>& values) {
  T* data = nullptr;
  EXPECT_EQ(cudaMallocManaged(&data, values.size() * sizeof(T)), cudaSuccess);
  std::copy(values.begin(), values.end(), data);
  return {data, cudaFree};
}

#define RUN(call) ASSERT_TRUE((call) == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess)

constexpr int n = 2500;

class Bfloat16OnDevice : public NeedsDevice {
 protected:
  void SetUp() override {
    NeedsDevice::SetUp();
    if (IsSkipped()) return;
    x = managed(formats::scattered(n, 27));
    y = managed(formats::scattered(n, 40503));
    out = managed(std::vector<bfloat16>(n));
  }
  std::shared_ptr<bfloat16[]> x, y, out;
};

bfloat16 plus(bfloat16 x, double y) { return x += y; }

struct NegatedByCuda {
  __device__ __nv_bfloat16 operator()(const __nv_bfloat16& a) const {
    return __ushort_as_bfloat16(__bfloat16_as_ushort(a) ^ 0x8000);
  }
};

TEST_F(Bfloat16OnDevice, ApplyEqualsTheScalarCalls) {
  const formats::Expression expression;
  RUN(device::apply(fuse(expression), x.get(), as_cuda_pointer(y.get()), out.get(), n));
  EXPECT_EQ(bits_of(out.get(), n), bits_of_each(n, [&](int i) { return expression(x[i], y[i]); }));
  RUN(device::apply(op::mul, x.get(), 0.3_bf, as_cuda_pointer(out.get()), n));
  EXPECT_EQ(bits_of(out.get(), n), bits_of_each(n, [&](int i) { return x[i] * 0.3_bf; }));
  RUN(device::apply(NegatedByCuda{}, x.get(), out.get(), n));
  EXPECT_EQ(bits_of(out.get(), n), bits_of_each(n, [&](int i) { return -x[i]; }));
}

TEST_F(Bfloat16OnDevice, ApplyCountsSingleValuesExactly) {
  for (const float shift : {0.5F, 0x1.00001p-8F}) {
    RUN(device::apply(op::add, x.get(), shift, out.get(), n));
    EXPECT_EQ(bits_of(out.get(), n), bits_of_each(n, [&](int i) { return plus(x[i], shift); }));
  }
  RUN(device::apply(fuse(op::add), 0.1, x.get(), out.get(), n));
  EXPECT_EQ(bits_of(out.get(), n), bits_of_each(n, [&](int i) { return plus(x[i], 0.1); }));
  RUN(device::apply(op::div, x.get(), 257, out.get(), n));
  EXPECT_EQ(bits_of(out.get(), n), bits_of_each(n, [&](int i) { return x[i] / 257; }));
}

TEST_F(Bfloat16OnDevice, LongArraysGetTheSameFromATable) {
  const size_t length = detail::least_for_table;
  std::vector<bfloat16> values(length);
  for (size_t i = 0; i < length; ++i) values[i] = bfloat16::from_bits(std::uint16_t(i));
  const auto data = managed(values);
  RUN(device::apply(op::erf, data.get(), data.get(), length));
  for (size_t i = 0; i < length; i += 127) {
    ASSERT_TRUE(isnan(values[i]) ? isnan(data[i]) : data[i].bits() == erf(values[i]).bits()) << i;
  }
}

TEST_F(Bfloat16OnDevice, QuantizeAndDequantizeRoundOnce) {
  const auto q = managed(std::vector<short>(n));
  for (const float scale : formats::scales) {
    RUN(device::quantize(x.get(), q.get(), n, scale, 1));
    for (int i = 0; i < n; ++i) ASSERT_EQ(q[i], quant::quantize<short>(x[i], scale, 1));
    for (int i = 0; i < n; ++i) q[i] = short(i - 1000);
    RUN(device::dequantize(q.get(), out.get(), n, scale, 0));
    EXPECT_EQ(bits_of(out.get(), n), bits_of_each(n, [&](int i) { return bfloat16(q[i] * double{scale}); }));
  }
}

// All the values are subnormal, and so lost by any step through a float.
__global__ void warp_calls(const bfloat16* x, bfloat16* out, double* wide) {
  const unsigned lane = threadIdx.x;
  const bfloat16 own = __ldg(x + lane % 4);
  const bfloat16x2 pair(static_cast<__nv_bfloat162>(bfloat16x2(own, -own)));
  __stcs(out + 8 + lane, bfloat16(static_cast<__nv_bfloat16>(__shfl_xor_sync(~0U, pair, 1).hi())));
  if (lane == 1 || lane == 2) atomicAdd(out, own);
  atomic_max(as_cuda_pointer(out + 1), own);
  atomicMin(reinterpret_cast<bfloat16x2*>(out + 2), pair);
  const bfloat16_accumulator sum = own;
  if (const auto both = sum + shfl_down_sync(~0U, sum, 1); lane == 1) out[4] = both.result();
  if (lane == 1) *wide = own > 0.0F ? own * 1.0 : 0;
}

TEST_F(Bfloat16OnDevice, CallsInsideKernelsKeepSubnormals) {
  const auto wide = managed(std::vector<double>(1));
  RUN((warp_calls<<<1, 32>>>(x.get(), out.get(), wide.get()), cudaGetLastError()));
  EXPECT_EQ(bits_of(out.get(), 10), (formats::Bits{81, 81, 0, 0x8000 + 81, 81, 0, 0, 0, 0x8000 + 27, 0x8000}));
  EXPECT_EQ(wide[0], 27 * 0x1p-133);
}

__global__ void block_calls(const bfloat16* x, bfloat16* out) {
  using namespace thrust::placeholders;
  bfloat16 keys[] = {x[threadIdx.x]};
  out[64 + threadIdx.x] = (op::fabs(_1 * 1e10F) + 0.1)(keys[0]);
  const auto total = cub::BlockReduce<bfloat16_accumulator, 64>().Sum(bfloat16_accumulator(keys[0]));
  if (threadIdx.x == 0) out[128] = total.result();
  __syncthreads();
  cub::BlockRadixSort<bfloat16, 64, 1>().Sort(keys);
  out[threadIdx.x] = keys[0];
}

TEST_F(Bfloat16OnDevice, ThrustAndCubTakeIt) {
  std::vector<bfloat16> keys(y.get(), y.get() + 64);
  bfloat16_accumulator total;
  for (bfloat16& key : keys) total += key = isfinite(key) ? key : 1_bf;
  y = managed(keys);
  RUN((block_calls<<<1, 64>>>(y.get(), out.get()), cudaGetLastError()));
  EXPECT_EQ(bits_of(&out[64], 64), bits_of_each(64, [&](int i) { return plus(fabs(keys[i] * 10000000000), 0.1); }));
  EXPECT_EQ(out[128].bits(), total.result().bits());
  std::sort(keys.begin(), keys.end());
  EXPECT_EQ(bits_of(out.get(), 64), bits_of(keys.data(), 64));
  static_assert(cuda::std::numeric_limits<bfloat16>::max().bits() == 0x7F7F);
}

}  // namespace
