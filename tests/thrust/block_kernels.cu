// The device code that Thrust and CUB are made of, in kernels that the simulator can run.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cub/block/block_adjacent_difference.cuh>
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_shuffle.cuh>
#include <cub/block/block_store.cuh>
#include <cub/iterator/cache_modified_input_iterator.cuh>
#include <cub/iterator/cache_modified_output_iterator.cuh>
#include <cub/warp/warp_exchange.cuh>
#include <cub/warp/warp_merge_sort.cuh>

#include "thrust/mixed_expression.hpp"

using h16::half16;

namespace {

constexpr int threads = 64;
using limits = cuda::std::numeric_limits<half16>;

template <class T, class Op>
__device__ T reduce(size_t n, const half16* in, T seed, Op op) {
  using Block = cub::BlockReduce<T, threads>;
  __shared__ typename Block::TempStorage storage;
  return Block(storage).Reduce(threadIdx.x < n ? T(in[threadIdx.x]) : seed, op);
}

template <class T>
__device__ void mixed(size_t n, T* out, const T* x, const T* y) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = mixed_expression()(x[i], y[i]);
}

}  // namespace

extern "C" __global__ void block_minimum(size_t n, half16* out, const half16* in) {
  const half16 result = reduce(n, in, limits::max(), h16::op::min);
  if (threadIdx.x == 0) *out = result;
}

extern "C" __global__ void block_maximum(size_t n, half16* out, const half16* in) {
  const half16 result = reduce(n, in, limits::lowest(), thrust::maximum<half16>{});
  if (threadIdx.x == 0) *out = result;
}

extern "C" __global__ void block_exact_sum(size_t n, half16* out, const half16* in) {
  const h16::accumulator sum = reduce(n, in, h16::accumulator{}, cuda::std::plus<>{});
  if (threadIdx.x == 0) *out = sum.result();
}

extern "C" __global__ void block_sort(half16* keys) {
  using Block = cub::BlockRadixSort<half16, threads, 1>;
  __shared__ Block::TempStorage storage;
  half16 key[] = {keys[threadIdx.x]};
  Block(storage).Sort(key);
  keys[threadIdx.x] = key[0];
}

extern "C" __global__ void mixed_on_half16(size_t n, half16* out, const half16* x, const half16* y) {
  mixed(n, out, x, y);
}

extern "C" __global__ void mixed_on_cuda_half(size_t n, __half* out, const __half* x, const __half* y) {
  mixed(n, out, x, y);
}

// Each thread gives two items to `call`, which works on `x` with `algorithm`, a cub::Algorithm<half16, ...>.
#define IN_PLACE(name, call, Algorithm, ...)           \
  extern "C" __global__ void name(half16(*items)[2]) { \
    using Type = cub::Algorithm<half16, __VA_ARGS__>;  \
    __shared__ Type::TempStorage storage;              \
    [[maybe_unused]] Type algorithm(storage);          \
    half16(&x)[2] = items[threadIdx.x];                \
    call;                                              \
  }

// CUB's merge sorts load the key past the end of a run and discard it, which the simulator would report.
template <class Storage>
__device__ void clear(Storage& storage) {
  if (threadIdx.x == 0) memset(&storage, 0, sizeof storage);
  __syncthreads();
}

__device__ void keep_first(half16 (&x)[2], half16 total) {
  if (threadIdx.x == 0) x[0] = total;
}

IN_PLACE(raking_scan, algorithm.InclusiveSum(x, x), BlockScan, 100)
IN_PLACE(scan_by_warps, algorithm.InclusiveSum(x, x), BlockScan, 64, cub::BLOCK_SCAN_WARP_SCANS)
IN_PLACE(raking_sum, keep_first(x, algorithm.Sum(x)), BlockReduce, 100, cub::BLOCK_REDUCE_RAKING)
IN_PLACE(warp_sum, keep_first(x, algorithm.Sum(x[0] + x[1])), WarpReduce, 7)
IN_PLACE(merge_sort, clear(storage); algorithm.Sort(x, cuda::std::less<>{}), BlockMergeSort, 64, 2)
IN_PLACE(warp_sort, clear(storage); algorithm.Sort(x, cuda::std::less<>{}), WarpMergeSort, 2)
IN_PLACE(differences, algorithm.SubtractLeft(x, x, cuda::std::minus<>{}), BlockAdjacentDifference, 64)
IN_PLACE(heads, int flags[2]; algorithm.FlagHeads(flags, x, cuda::std::not_equal_to<>{}); x[0] = flags[0];
         x[1] = flags[1], BlockDiscontinuity, 64)
IN_PLACE(shift_up, algorithm.Up(x, x), BlockShuffle, 64)
IN_PLACE(warp_exchange, algorithm.BlockedToStriped(x, x), WarpExchange, 2)

// Counts the items plus 5, and puts the counts in their place. CUB indexes an array by them, which clang refuses.
#if defined(__NVCC__)
extern "C" __global__ void histogram(half16 (*items)[2]) {
  __shared__ unsigned counts[128];
  half16 x[] = {items[threadIdx.x][0] + 5, items[threadIdx.x][1] + 5};
  cub::BlockHistogram<half16, 64, 2, 128>().Histogram(x, counts);
  __syncthreads();
  for (int i = 0; i < 2; ++i) items[threadIdx.x][i] = counts[2 * threadIdx.x + i];
}
#endif

extern "C" __global__ void group_sum(half16 (*items)[2]) {
  namespace cg = cooperative_groups;
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  half16(&x)[2] = items[threadIdx.x];
  keep_first(x, warp.shfl(cg::reduce(warp, x[0] + x[1], cg::plus<half16>{}), 9));
}

// Reverses the items, and then stores them once more as they are. A transpose goes through BlockExchange.
extern "C" __global__ void transposed_copy(half16* items) {
  half16 x[2];
  cub::BlockLoad<half16, 64, 2, cub::BLOCK_LOAD_TRANSPOSE>().Load(
      cub::CacheModifiedInputIterator<cub::LOAD_CG, half16>(items), x);
  __syncthreads();
  cub::ThreadStore<cub::STORE_VOLATILE>(&items[127 - 2 * threadIdx.x], x[0]);
  cub::ThreadStore<cub::STORE_CS>(&items[126 - 2 * threadIdx.x], x[1]);
  __syncthreads();
  cub::BlockLoad<half16, 64, 2, cub::BLOCK_LOAD_VECTORIZE>().Load(items, x);
  cub::BlockStore<half16, 64, 2, cub::BLOCK_STORE_TRANSPOSE>().Store(
      cub::CacheModifiedOutputIterator<cub::STORE_WT, half16>(items), x);
}
