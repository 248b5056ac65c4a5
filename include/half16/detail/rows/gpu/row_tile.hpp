// The first two stages, on the elements that a thread holds in its registers.
#pragma once

#include "../row_operation.hpp"
#include "fragments.hpp"

namespace h16::detail {

// All that the stages need to know of a row.
template <class Op>
struct row_totals {
  __device__ void add(const row_totals& other) {
    sums.add(other.sums);
    extent.add(other.extent);
  }

  sums_of<Op> sums;
  typename Op::extent extent;
  uint32 unused = 0;  // Shuffles move whole words.
};

// It lives in shared memory, where one thread works it out for its group.
template <class Op>
struct shared_row {
  __device__ void prepare(const Op& op, const row_length& n) {
    row = {op, n, totals.extent, totals.sums};
    needs_last_stage = false;
  }

  row_totals<Op> totals;
  typename Op::row row;
  bool needs_last_stage;
};

template <class Op, size_t Count = 1>
__device__ shared_row<Op>* shared_rows() {
  __shared__ uint64 words[Count * sizeof(shared_row<Op>) / sizeof(uint64)];
  return reinterpret_cast<shared_row<Op>*>(&words[0]);
}

template <class Op, class T = typename Op::number>
__device__ auto columns_at(const Op& op, size_t i) {
  return op.columns.map(
      [=](column_array<T> of) { return of.values != nullptr ? of.values[i] : T::from_bits(of.absent); });
}

// The second stage's ends, rounded. `ties` may be null.
template <class Op, class T, class Columns>
__device__ interval<uint16> second_stage_of(const typename Op::row& row, const typename Op::ties* ties, T x,
                                            const Columns& at) {
  const auto wide = at.map([](T entry) { return as_double(entry); });
  interval<gpu_double> y = row.second_stage(as_double(x), wide);
  if (ties != nullptr) y = ties->narrow(y, as_double(x), wide);
  return rounded_ends<format_of<T>>({value_in(y.low), value_in(y.high)});
}

// One thread's fragment of a tile, and its results.
template <class Op>
class row_tile {
  using T = typename Op::number;
  using format = typename Op::format;

 public:
  __device__ row_tile(const T* row, const tile_layout& layout)
      : row_(row), layout_(layout), x_(layout.load(row, Op::padding)) {}

  __device__ void add_extent(typename Op::extent& extent) const { include_fragment(extent, x_); }

  // If the operation saves its terms, this must come before `work_out`.
  __device__ void add_sums(const typename Op::summer& summer, sums_of<Op>& sums) {
    typename Op::template sums<gpu_double> own;
#pragma unroll
    for (int k = 0; k < elements_in_fragment; ++k) {
      [[maybe_unused]] const gpu_double term =
          summer.add(gpu_double(half_as_double<format>(x_.words[k / 2], k % 2)), own);
      if constexpr (Op::saves_terms) saved_[k] = nearest_float(value_in(term));
    }
    sums.add(own.map([](const gpu_double& sum) { return value_in(sum); }));
  }

  // Replaces the elements by their results. It returns false if one of those needs the last stage.
  __device__ bool work_out(const Op& op, const row_length& n, const shared_row<Op>& of_row) {
    if (HALF16_UNLIKELY(of_row.row.is_nan())) {
      x_ = tile_fragment::filled(format::nan);
      return true;
    }
    uint32 open = layout_.in_row & (first_stage(op, of_row.row) | (of_row.row.has_first_stage() ? 0 : ~0U));
#pragma unroll 1
    for (; open != 0; open ^= 1U << top_bit(open)) {
      if (!refine(op, of_row.row, nullptr, top_bit(open))) break;
    }
    if (open == 0) return true;
    const typename Op::ties ties(op, n, of_row.totals.extent, of_row.totals.sums);
#pragma unroll 1
    for (; open != 0; open ^= 1U << top_bit(open)) {
      if (!refine(op, of_row.row, &ties, top_bit(open))) return false;
    }
    return true;
  }

  __device__ void store(T* row) const { layout_.store(row, x_); }

 private:
  // Returns a bit for each element that it leaves open.
  __device__ uint32 first_stage(const Op& op, const typename Op::row& row) {
    const auto columns = op.columns.map([&](column_array<T> of) { return layout_.load(of.values, of.absent); });
    const auto ends_at = [&](int k) {
      return row.first_stage(Op::saves_terms ? gpu_float(saved_[k]) : float_at<format>(x_, k),
                             columns.map([=](const tile_fragment& of) { return float_at<format>(of, k); }));
    };
    uint32 open = 0;
#pragma unroll
    for (int k = 0; k < elements_in_fragment; k += 2) {
      const interval<gpu_float> even = ends_at(k);
      const interval<gpu_float> odd = ends_at(k + 1);
      x_.words[k / 2] = narrow_pair(even.low, odd.low);
      const uint32 differences = x_.words[k / 2] ^ narrow_pair(even.high, odd.high);
      mark_if_any(open, 1U << k, differences, 0xFFFF);
      mark_if_any(open, 2U << k, differences, 0xFFFF0000);
    }
    return open;
  }

  // These two are PTX, as nvcc would take the words apart and need three times the instructions.
  __device__ static void mark_if_any(uint32& marks, uint32 mark, uint32 word, uint32 mask) {
    asm("{.reg .pred any; .reg .b32 bits; and.b32 bits, %2, %3; setp.ne.u32 any, bits, 0; @any or.b32 %0, %0, %1;}"
        : "+r"(marks)
        : "r"(mark), "r"(word), "r"(mask));
  }
  __device__ static uint32 narrow_pair(const gpu_float& even, const gpu_float& odd) {
    const auto low = uint32(even.part[0]);
    const auto high = uint32(odd.part[0]);
    if constexpr (has_range_of_float<format>) {
      return ::__byte_perm(low, high, 0x7632);
    } else {
      uint32 pair = 0;
      asm("{.reg .b16 low, high; cvt.rn.f16.f32 low, %1; cvt.rn.f16.f32 high, %2; mov.b32 %0, {low, high};}"
          : "=r"(pair)
          : "r"(low), "r"(high));
      return pair;
    }
  }

  __device__ bool refine(const Op& op, const typename Op::row& row, const typename Op::ties* ties, int k) {
    const size_t i = layout_.column_of(k);
    const interval<uint16> ends = second_stage_of<Op>(row, ties, row_[i], columns_at(op, i));
    replace_element(x_, k, ends.low);
    return ends.low == ends.high;
  }

  const T* row_;
  tile_layout layout_;
  tile_fragment x_;
  float saved_[elements_in_fragment];
};

}  // namespace h16::detail
