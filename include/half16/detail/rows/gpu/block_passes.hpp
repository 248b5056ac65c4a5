// The passes of a whole block over a row that is too long for its registers, or over a part of one.
#pragma once

#include "row_tile.hpp"

namespace h16::detail {

// Three blocks of 256 threads leave each 80 registers, which the usual path fits. The last stage would take more, and
// relocatable code cannot be made to take fewer.
#if defined(__CUDACC_RDC__) || defined(__CLANG_RDC__)
#define HALF16_ROWS_GLOBAL HALF16_GLOBAL
#else
#define HALF16_ROWS_GLOBAL static __global__ __launch_bounds__(::h16::detail::threads_per_block, 3)
#endif

// It is a barrier too.
__device__ inline bool is_true_in_block(bool condition) { return ::__syncthreads_and(int{condition}) != 0; }

template <class Op>
class block_passes {
  using T = typename Op::number;

 public:
  __device__ block_passes(const Op& op, const row_length& length, const T* in, T* out, size_t n, row_part part = {})
      : op_(op), length_(length), in_(in), out_(out), n_(n), part_(part) {}

  [[nodiscard]] __device__ typename Op::extent extent() const {
    typename Op::extent own;
    each_tile([&](row_tile<Op>& tile) { tile.add_extent(own); });
    return whole_block().total(own);
  }

  // Only thread 0 gets them, and a barrier must follow. If the sums need no extent, it is found on the way.
  [[nodiscard]] __device__ row_totals<Op> totals(typename Op::extent of_row) const {
    const typename Op::summer summer(op_, of_row);
    row_totals<Op> own{{}, of_row};
    each_tile([&](row_tile<Op>& tile) {
      if constexpr (!Op::sums_need_extent) tile.add_extent(own.extent);
      tile.add_sums(summer, own.sums);
    });
    return whole_block().total_in_first(own);
  }

  // From thread 0's totals.
  [[nodiscard]] __device__ const shared_row<Op>& broadcast(const row_totals<Op>& totals) const {
    shared_row<Op>& of_row = *shared_rows<Op>();
    if (threadIdx.x == 0) {
      of_row.totals = totals;
      of_row.prepare(op_, length_);
    }
    __syncthreads();
    return of_row;
  }

  // Returns false if some result needs the last stage.
  [[nodiscard]] __device__ bool work_out(const shared_row<Op>& of_row, bool writes) const {
    const typename Op::summer summer(op_, of_row.totals.extent);
    bool is_decided = true;
    each_tile([&](row_tile<Op>& tile) {
      sums_of<Op> unused;
      if constexpr (Op::saves_terms) tile.add_sums(summer, unused);
      is_decided = tile.work_out(op_, length_, of_row) && is_decided;
      if (writes) tile.store(out_);
    });
    return is_true_in_block(is_decided);
  }

 private:
  template <class Work>
  __device__ void each_tile(Work work) const {
    for_each_tile<tile_layout>(whole_block(), in_, n_, part_, [&](const tile_layout& layout) {
      row_tile<Op> tile(in_, layout);
      work(tile);
    });
  }

  const Op& op_;
  const row_length& length_;
  const T* in_;
  T* out_;
  size_t n_;
  row_part part_;
};

// These two are out of line, which keeps their long numbers out of a kernel's registers.
template <class Op, class T>
__device__ HALF16_NOINLINE typename Op::exact exact_part(Op op, const shared_row<Op>& of_row, const T* in, size_t n) {
  typename Op::exact exact;
#pragma unroll 1
  for (size_t i = threadIdx.x; i < n; i += blockDim.x) exact.include(op, of_row.totals.extent, in[i]);
  return exact;
}

template <class Op, class T>
__device__ HALF16_NOINLINE void write_part(Op op, row_length length, const shared_row<Op>& of_row,
                                           const typename Op::exact& exact, const T* in, T* out, size_t n) {
  const typename Op::ties ties(op, length, of_row.totals.extent, of_row.totals.sums);
#pragma unroll 1
  for (size_t i = threadIdx.x; i < n; i += blockDim.x) {
    const auto at = columns_at(op, i);
    const interval<uint16> ends = second_stage_of<Op>(of_row.row, &ties, in[i], at);
    out[i] =
        T::from_bits(ends.low == ends.high ? ends.low : exact.result(op, n, of_row.totals.extent, in[i], at, ends));
  }
}

// The block writes a whole row, with the last stage at hand. The input must still be whole.
template <class Op, class T>
__device__ HALF16_ALWAYS inline void write_with_last_stage(const Op& op, const row_length& length,
                                                           const shared_row<Op>& of_row, const T* in, T* out,
                                                           size_t n) {
  using exact = typename Op::exact;
  __shared__ uint64 of_block[sizeof(exact) / sizeof(uint64)];
  const exact total = whole_block().total_in_first(exact_part(op, of_row, in, n));
  if (threadIdx.x == 0) reinterpret_cast<exact&>(of_block) = total;
  __syncthreads();
  write_part(op, length, of_row, reinterpret_cast<exact&>(of_block), in, out, n);
}

}  // namespace h16::detail
