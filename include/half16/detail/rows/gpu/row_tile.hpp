// The first two stages, on the elements that a thread holds in its registers.
#pragma once

#include "float_ties.hpp"
#include "fragment_summers.hpp"

namespace h16::detail {

// A thread of the library's own kernels holds 64 bytes of the output, which is at least as wide as the input.
template <class Op>
using tile_layout = row_layout<gives_floats<Op> ? 2 : 4>;

// All that the stages need to know of a row.
template <class Op>
struct row_totals {
  __device__ void add(const row_totals& other) {
    sums.add(other.sums);
    extent.add(other.extent);
  }

  // Stage is the operation's `row`, or its `ties`.
  template <class Stage>
  [[nodiscard]] __device__ Stage make(const Op& op, const row_length& n) const {
    return Stage(op, fragment_summer<Op>::with_error(n), extent, fragment_summer<Op>::in_double(sums));
  }

  partial_sums_of<Op> sums;
  typename Op::extent extent;
  conditional<sizeof(extent) == 4, uint32, uint64> unused = 0;  // Shuffles move every word, so none may be padding.
};

template <class Op>
struct prepared_row {
  row_totals<Op> totals;
  typename Op::row row;
};

// attempt(writes) returns whether a stage decides every output of the row. In place, a trial that writes nothing comes
// first, since a later stage would need the whole input.
template <class Row, class Attempt>
__device__ HALF16_ALWAYS inline bool write_if_decided(const Row& row, Attempt attempt) {
#pragma unroll 1
  for (bool writes = !row.is_in_place(); attempt(writes); writes = true) {
    if (writes) return true;
  }
  return false;
}

// No lambda here has a parameter `auto`, since NVRTC takes such a one for host code.
template <class Op, class W = typename Op::column>
__device__ auto columns_at(const Op& op, size_t i) {
  return op.columns.map(
      [=](column_array<W> of) { return of.values != nullptr ? of.values[i] : from_element_bits<W>(of.absent); });
}

// Where double is slow, a conversion takes longer than the integer instructions that do the same.
template <class T>
__device__ quick_lane element_as_double(T x) {
  if constexpr (sums_rows_in_floats) {
    return quick_lane::from_bits(widen<binary64, format_of<T>>(element_bits(x)));
  } else {
    return as_double(x);
  }
}

template <class T>
__device__ gpu_float element_as_float(T x) {
  if constexpr (is_same<T, float>) {
    return gpu_float::from_bits(element_bits(x));
  } else {
    return half_as_float<format_of<T>>(element_bits(x), 0);
  }
}

// `ties` may be null.
template <class Op, class T, class Columns>
__device__ interval<quick_lane> second_stage_of(const typename Op::row& row, const typename Op::ties* ties, T x,
                                                const Columns& at) {
  const auto wide = at.map([](typename Op::column entry) { return element_as_double(entry); });
  const quick_lane element = element_as_double(x);
  const interval<quick_lane> y = row.second_stage(element, wide);
  return ties != nullptr ? ties->narrow(y, element, wide) : y;
}

template <class Op>
__device__ output_ends<Op> rounded_outputs(const interval<quick_lane>& y) {
  using Format = format_of<typename Op::output>;
  if constexpr (sums_rows_in_floats && !gives_floats<Op>) {
    return {narrow<Format, binary64>(bits_of(y.low)), narrow<Format, binary64>(bits_of(y.high))};
  } else {
    return rounded_ends<Format>({value_of(y.low), value_of(y.high)});
  }
}

// One thread's fragment of a tile, and its results.
template <class Op, class Layout>
class row_tile {
  using T = typename Op::number;
  using R = typename Op::output;
  using W = typename Op::column;
  using format = typename Op::format;
  template <class Number>
  using fragment_of = typename Layout::template fragment_of<Number>;
  // Where double is slow, a norm keeps tiny elements and ties out of it.
  static constexpr bool retries_in_float = sums_rows_in_floats && has_columns<Op>;

 public:
  __device__ row_tile(const row_for<Op>& row, const Layout& layout) : row_(row), layout_(layout) { read(); }

  __device__ void read() { x_ = layout_.load(row_.in, Op::padding, row_.in_step); }

  __device__ void add_extent(typename Op::extent& extent) const { include_fragment(extent, x_); }

  // If the operation saves its terms, this must come before `work_out`.
  __device__ void add_sums(const fragment_summer<Op>& summer, partial_sums_of<Op>& sums) {
    summer.template add<Layout::elements>(x_, sums, &saved_[0]);
  }

  // Finds the results. It returns false if one of those needs a late stage.
  __device__ bool work_out(const Op& op, const row_length& n, const prepared_row<Op>& prepared) {
    if (HALF16_UNLIKELY(prepared.row.is_nan())) {
      y_ = fragment_of<R>::filled(format_of<R>::nan);
      return true;
    }
    uint32 open = layout_.in_row;
    if constexpr (gives_floats<Op>) {
      open &= second_stage(prepared.row);
    } else {
      open &= first_stage(op, prepared.row) | (prepared.row.has_first_stage() ? 0 : ~0U);
      if constexpr (retries_in_float && has_range_of_float<format>) {
        if (!prepared.row.has_first_stage()) open = retry_in_float(op, prepared.row, nullptr, open);
      }
      open = refine(op, prepared.row, nullptr, open);
    }
    if (open == 0) return true;
    const auto ties = prepared.totals.template make<typename Op::ties>(op, n);
    if constexpr (retries_in_float) {
      if (ties.can_tell_sides()) {
        const float_ties<format> in_float(ties.equation());
        open = retry_in_float(op, prepared.row, &in_float, open);
      }
    }
    return refine(op, prepared.row, &ties, open) == 0;
  }

  template <memory_space Space = memory_space::global>
  __device__ void store() const {
    layout_.template store<Space>(row_.out, y_, row_.out_step);
  }

 private:
  // These two take the whole fragment, and return a bit for each element that they leave open.
  __device__ uint32 second_stage(const typename Op::row& row) {
    uint32 open = 0;
#pragma unroll
    for (int k = 0; k < Layout::elements; ++k) {
      const output_ends<Op> ends = rounded_outputs<Op>(row.second_stage(double_at<format>(x_, k), no_columns{}));
      y_.words[k] = ends.low;
      open |= uint32{ends.low != ends.high} << k;
    }
    return open;
  }

  __device__ uint32 first_stage(const Op& op, const typename Op::row& row) {
    // The registers have room for only two chunks of columns that are floats.
    constexpr int chunks = is_same<W, float> && Layout::chunks > 2 ? 2 : Layout::chunks;
    using entries = typename row_layout<chunks>::template fragment_of<W>;
    uint32 open = 0;
#pragma unroll
    for (int c = 0; c < Layout::chunks; c += chunks) {
      const int first = c * elements_in_chunk;
      const auto part = layout_.template chunks_from<chunks>(c);
      const auto columns = op.columns.map([&](column_array<W> of) { return part.load(of.values, of.absent); });
      const auto ends_at = [&](int k) {
        return row.first_stage(Op::saves_terms ? gpu_float(saved_[k]) : float_at<format>(x_, k),
                               columns.map([=](const entries& of) { return float_at<format_of<W>>(of, k - first); }));
      };
#pragma unroll
      for (int k = first; k < first + chunks * elements_in_chunk; k += 2) {
        const interval<gpu_float> even = ends_at(k);
        const interval<gpu_float> odd = ends_at(k + 1);
        y_.words[k / 2] = narrow_pair(even.low, odd.low);
        const uint32 differences = y_.words[k / 2] ^ narrow_pair(even.high, odd.high);
        mark_if_any(open, 1U << k, differences, 0xFFFF);
        mark_if_any(open, 2U << k, differences, 0xFFFF0000);
      }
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

  // A norm's first stage with underflow, on all the open elements. It returns those that stay open. `ties` may be null.
  __device__ uint32 retry_in_float(const Op& op, const typename Op::row& row, const float_ties<format>* ties,
                                   uint32 open) {
    if (!row.has_close_factor()) return open;
    const auto stage = row.first_stage_with_underflow();
#pragma unroll 1
    for (uint32 left = open; left != 0; left ^= 1U << top_bit(left)) {
      const size_t i = layout_.column_of(top_bit(left));
      const gpu_float x = element_as_float(row_.in[i * row_.in_step]);
      const auto at = columns_at(op, i).map([](W entry) { return element_as_float(entry); });
      const interval<gpu_float> y = stage.ends(x, at);
      const uint32 pair = narrow_pair(y.low, y.high);
      interval<uint16> ends{uint16(pair), uint16(pair >> 16)};
      if (::max(ends.low & format::magnitude, ends.high & format::magnitude) >= format::infinity) continue;
      if (ties != nullptr) ends = ties->narrow(ends, x, at);
      if (ends.low != ends.high) continue;
      replace_element(y_, top_bit(left), ends.low);
      open ^= 1U << top_bit(left);
    }
    return open;
  }

  // The second stage on the open elements, until one stays open. It returns those that are left.
  __device__ uint32 refine(const Op& op, const typename Op::row& row, const typename Op::ties* ties, uint32 open) {
#pragma unroll 1
    for (; open != 0; open ^= 1U << top_bit(open)) {
      const size_t i = layout_.column_of(top_bit(open));
      const output_ends<Op> ends =
          rounded_outputs<Op>(second_stage_of<Op>(row, ties, row_.in[i * row_.in_step], columns_at(op, i)));
      if (ends.low != ends.high) break;
      replace_element(y_, top_bit(open), ends.low);
    }
    return open;
  }

  row_for<Op> row_;
  Layout layout_;
  fragment_of<T> x_;
  fragment_of<R> y_;
  float saved_[Layout::elements];
};

}  // namespace h16::detail
