// A user's kernel around the warp's and the block's calls on rows. The macros choose its types as in subject.cpp.
#include <half16/device.hpp>

#include "rows/group_call.hpp"
#include "support/tested_type.hpp"

#ifdef HALF16_WITH_MANUALS_KERNEL
#include "manuals_kernel.cuh"
#endif

namespace {

namespace device = h16::device;
using rows::GroupCall;
using tested::Half;

#ifdef HALF16_TEST_FLOATS

// Each call takes seconds to compile, so these four stand for all twelve. group_test.cpp's has_call lists them too.
__device__ h16::status run(const GroupCall& c, const void* in, void* out) {
  const auto* const halves = static_cast<const Half*>(in);
  const auto* const weight = reinterpret_cast<const float*>(c.weight);
  const auto* const bias = reinterpret_cast<const float*>(c.bias);
  switch (c.function) {
    case 0:
      return device::warp_row_softmax(static_cast<const float*>(in), static_cast<float*>(out), c.n, c.parameter,
                                      c.width);
    case 1:
      return device::block_row_log_softmax(halves, static_cast<float*>(out), c.n, c.parameter);
    case 2:
      return device::block_row_rms_norm(halves, static_cast<Half*>(out), c.n, weight, c.parameter);
    default:
      return device::warp_row_layer_norm(halves, static_cast<Half*>(out), c.n, weight, bias, c.parameter, c.width);
  }
}

#else

// CUDA's type is mixed with ours.
__device__ h16::status run(const GroupCall& c, const void* elements, void* results) {
  const auto* const in = static_cast<const __half*>(elements);
  auto* const out = static_cast<Half*>(results);
  const auto* const weight = reinterpret_cast<const Half*>(c.weight);
  const auto* const bias = reinterpret_cast<const __half*>(c.bias);
  const bool is_block = c.width == 0;
  switch (c.function) {
    case 0:
      return is_block ? device::block_row_softmax(in, out, c.n, c.parameter)
                      : device::warp_row_softmax(in, out, c.n, c.parameter, c.width);
    case 1:
      return is_block ? device::block_row_log_softmax(in, out, c.n, c.parameter)
                      : device::warp_row_log_softmax(in, out, c.n, c.parameter, c.width);
    case 2:
      return is_block ? device::block_row_rms_norm(in, out, c.n, weight, c.parameter)
                      : device::warp_row_rms_norm(in, out, c.n, weight, c.parameter, c.width);
    default:
      return is_block ? device::block_row_layer_norm(in, out, c.n, weight, bias, c.parameter)
                      : device::warp_row_layer_norm(in, out, c.n, weight, bias, c.parameter, c.width);
  }
}

#endif

}  // namespace

// Every third group makes no call. Out of place, the others make theirs twice, with no barrier between.
extern "C" __global__ void run_rows(GroupCall c) {
  extern __shared__ uint4 shared[];
  const unsigned rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
  const unsigned group = c.width == 0 ? 0 : rank / c.width;
  if (group % 3 == 2) return;
  const unsigned char* in = c.in + size_t{group} * c.in_stride;
  unsigned char* out = c.out + size_t{group} * c.out_stride;
  const bool is_in_place = in == out;
  if (c.goes_through_shared_memory) {
    auto* const bytes = reinterpret_cast<unsigned char*>(shared);
    for (unsigned i = rank; i < c.in_stride; i += threads) bytes[c.out_stride + i] = in[i];
    __syncthreads();
    in = bytes + c.out_stride;
    out = bytes + (is_in_place ? c.out_stride : 0);
  }
#pragma unroll 1
  for (int calls = is_in_place ? 1 : 2; calls > 0; --calls) c.statuses[rank] = static_cast<int>(run(c, in, out));
  // Each thread reads what others wrote, with no barrier of its own.
  for (unsigned i = rank; c.goes_through_shared_memory && i < c.out_stride; i += threads) c.out[i] = out[i];
}
