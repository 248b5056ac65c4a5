// The first two stages, on the elements that a thread holds in its registers.
#pragma once

#include "../row_calls.hpp"
#include "../../exact/gpu_lanes.hpp"
#include "../../executor/gpu/row_layout.hpp"

namespace h16::detail {

// Softmax and the norms keep four chunks in each thread's registers.
using tile_layout = row_layout<4>;
using tile_fragment = tile_layout::fragment;
inline constexpr int elements_in_fragment = tile_layout::elements;

template <class Format>
__device__ row_float float_at(const tile_fragment& x, int k) {
  return half_as_float<Format>(x.words[k / 2], k % 2);
}

// In PTX, or nvcc would pick the word by its index, and so keep them all in memory.
__device__ inline void replace_element(tile_fragment& x, int k, uint16 bits) {
  const uint32 order = k % 2 == 0 ? 0x3254 : 0x5410;
#pragma unroll
  for (int j = 0; j < elements_in_fragment / 2; ++j) {
    asm("{.reg .pred is_it; setp.eq.u32 is_it, %1, %2; @is_it prmt.b32 %0, %0, %3, %4;}"
        : "+r"(x.words[j])
        : "r"(k >> 1), "r"(j), "r"(uint32{bits}), "r"(order));
  }
}

// An extent comes from a few of the elements, which floats find in fewer instructions than keys do.
template <class Format>
__device__ void include_fragment(least_magnitude<Format>& extent, const tile_fragment& x) {
  uint32 least = ~0U;  // twice the magnitude, less 1
#pragma unroll
  for (int k = 0; k < elements_in_fragment; ++k) least = ::umin(least, 2 * uint32(float_at<Format>(x, k).part[0]) - 1);
  include_in(extent, round_to<Format>(::__uint_as_float((least + 1) / 2)));
}

template <class Format>
__device__ void include_fragment(unmasked_range<Format>& extent, const tile_fragment& x) {
  uint32 greatest = binary32::sign | binary32::infinity;
  uint32 least = binary32::nan;
#pragma unroll
  for (int k = 0; k < elements_in_fragment; ++k) {
    const row_float element = float_at<Format>(x, k);
    greatest = greater_or_nan(greatest, uint32(element.part[0]));
    least = lesser_number(least, uint32(fused(element, row_float(), element).part[0]));  // A mask becomes NaN.
  }
  include_in(extent, round_to<Format>(::__uint_as_float(greatest)));
  if ((least & binary32::magnitude) < binary32::infinity)
    include_in(extent, round_to<Format>(::__uint_as_float(least)));
}

// All that the first two stages need to know of a row.
template <class Op>
struct row_totals {
  __device__ void add(const row_totals& other) {
    sums.add(other.sums);
    extent.add(other.extent);
  }

  row_sums sums;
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
__device__ column<T> column_at([[maybe_unused]] const Op& op, [[maybe_unused]] size_t i) {
  column<T> at{T::from_bits(Op::format::one), T::from_bits(Op::format::sign)};
  if constexpr (Op::is_norm) {
    if (op.weight != nullptr) at.weight = op.weight[i];
    if (Op::has_bias && op.bias != nullptr) at.bias = op.bias[i];
  }
  return at;
}

// The second stage's ends, rounded. `ties` may be null.
template <class Op, class T>
__device__ bracket<uint16> second_stage_of(const typename Op::row& row, const typename Op::ties* ties, T x,
                                           column<T> at) {
  const column<row_double> wide{as_double(at.weight), as_double(at.bias)};
  bracket<row_double> y = row.second_stage(as_double(x), wide);
  if (ties != nullptr) y = ties->narrow(y, as_double(x), wide);
  return {round_to<format_of<T>>(value_in(y.low)), round_to<format_of<T>>(value_in(y.high))};
}

// One thread's fragment of a tile, and its results.
template <class Op>
class row_tile {
  using T = typename Op::number;
  using format = typename Op::format;

 public:
  __device__ row_tile(const T* row, const tile_layout& layout)
      : row_(row), layout_(layout), x_(layout.load(row, Op::padding)) {}

  __device__ void add_extent(typename Op::extent& extent) const { include_fragment<format>(extent, x_); }

  // For softmax, this must come before `work_out`.
  __device__ void add_sums(const typename Op::summer& summer, row_sums& sums) {
    row_double first;
    row_double second;
#pragma unroll
    for (int k = 0; k < elements_in_fragment; ++k) {
      [[maybe_unused]] const row_double term = summer.add(as_double(float_at<format>(x_, k)), first, second);
      if constexpr (Op::saves_terms) saved_[k] = nearest_float(value_in(term));
    }
    sums.add({value_in(first), value_in(second)});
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
      if (!settle(op, of_row.row, nullptr, top_bit(open))) break;
    }
    if (open == 0) return true;
    const typename Op::ties ties(op, n, of_row.totals.extent, of_row.totals.sums);
#pragma unroll 1
    for (; open != 0; open ^= 1U << top_bit(open)) {
      if (!settle(op, of_row.row, &ties, top_bit(open))) return false;
    }
    return true;
  }

  __device__ void store(T* row) const { layout_.store(row, x_); }

 private:
  // Returns a bit for each element that it leaves open.
  __device__ uint32 first_stage([[maybe_unused]] const Op& op, const typename Op::row& row) {
    column<tile_fragment> columns{};
    if constexpr (Op::is_norm) columns.weight = layout_.load(op.weight, format::one);
    if constexpr (Op::has_bias) columns.bias = layout_.load(op.bias, format::sign);
    const auto ends_at = [&](int k) {
      return row.first_stage(Op::saves_terms ? row_float(saved_[k]) : float_at<format>(x_, k),
                             column<row_float>{float_at<format>(columns.weight, k), float_at<format>(columns.bias, k)});
    };
    uint32 open = 0;
#pragma unroll
    for (int k = 0; k < elements_in_fragment; k += 2) {
      const bracket<row_float> even = ends_at(k);
      const bracket<row_float> odd = ends_at(k + 1);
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
  __device__ static uint32 narrow_pair(const row_float& even, const row_float& odd) {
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

  __device__ bool settle(const Op& op, const typename Op::row& row, const typename Op::ties* ties, int k) {
    const size_t i = layout_.column_of(k);
    const bracket<uint16> ends = second_stage_of<Op>(row, ties, row_[i], column_at(op, i));
    replace_element(x_, k, ends.low);
    return ends.low == ends.high;
  }

  const T* row_;
  tile_layout layout_;
  tile_fragment x_;
  float saved_[elements_in_fragment];
};

}  // namespace h16::detail
