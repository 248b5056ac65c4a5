// Exact sums and the statistics of a row, worked out by a warp or a block inside any kernel.
#pragma once

#include "../../executor/gpu/thread_groups.hpp"
#include "../accumulator.hpp"
#include "../statistic.hpp"
#include "thread_total.hpp"

namespace h16 {
namespace detail {

// A GPU has few 16-bit instructions, so each key is made at the top of a word.
template <class Format>
__device__ int greatest_key(uint4 chunk) {
  int greatest = lowest<int>;
  const auto pairs = bit_cast<words_of<uint4>>(chunk);
#pragma unroll
  for (uint32 upper : pairs.items) {
    uint32 lower = upper << 16;
    make_order_keys<Format, 16>(upper);
    make_order_keys<Format, 16>(lower);
    greatest = int(upper) > greatest ? int(upper) : greatest;
    greatest = int(lower) > greatest ? int(lower) : greatest;
  }
  return greatest >> 16;
}

// The greatest of the elements that fall to this thread.
template <statistic Kind, class Group, class T>
__device__ peak<format_of<T>> thread_peak(const Group& group, size_t n, row_part part, const T* row) {
  using Format = format_of<T>;
  using Peak = peak<Format>;
  Peak best{};
  for_each_tile<reduction_layout>(group, row, n, part, [&](const reduction_layout& layout) {
    const auto x = layout.load(row, Format::sign | Format::infinity);
#pragma unroll
    for (int c = 0; c < reduction_layout::chunks; ++c) {
      if (!layout.has_elements_in_chunk(c)) continue;
      const int key = greatest_key<Format>(x.chunk_at(c));
      best.add(Kind == statistic::max ? Peak::of(key) : Peak::at(key, layout.first_column_in_chunk(c)));
    }
  });
  // So far the index is that of the peak's chunk. The element is found before the group's total, since a thread that
  // has the total may write to the row.
  return Kind == statistic::argmax ? best.located_in(row) : best;
}

// The partial result for a part of a row of n elements. With a second row, a sum is of their products.
template <statistic Kind, class Group, class... T>
__device__ auto group_statistic(const Group& group, size_t n, row_part part, const T*... rows) {
  if constexpr (adds_up<Kind>) {
    return group.total(thread_total(group, n, part, rows...));
  } else {
    return group.total(thread_peak<Kind>(group, n, part, rows...));
  }
}

// R may be CUDA's type, or void for the usual one.
template <statistic Kind, class R, class T, class Partial>
__device__ auto group_result(const Partial& whole, size_t n) {
  using Result = conditional<!is_same<R, void>, R, conditional<Kind == statistic::argmax, size_t, T>>;
  return bit_cast<Result>(finished<Kind, ours<Result>>(whole, n));
}

template <class T>
struct group_input {
  static_assert(is_half<T>, "half16: a warp or a block reduces 16-bit numbers, and its sum also takes an accumulator");
  using type = conditional<is_half<T>, ours<T>, half16>;
};

template <statistic Kind, class R, class Group, class T>
__device__ auto statistic_of_row(const Group& group, const T* row, size_t n) {
  const auto* const numbers = reinterpret_cast<const typename group_input<T>::type*>(row);
  return group_result<Kind, R, T>(group_statistic<Kind>(group, n, row_part{}, numbers), n);
}

// Of the row that has each thread's x at its rank.
template <statistic Kind, class R, class Group, class T>
__device__ auto statistic_of_threads(const Group& group, const T& x) {
  if constexpr (Kind == statistic::sum && is_accumulator<T>) {
    return group.total(x).template result<conditional<is_same<R, void>, T, R>>();
  } else {
    using H = typename group_input<T>::type;
    partial_statistic<Kind, H> own{};
    if constexpr (adds_up<Kind>) {
      own.add_term(H(x));
    } else {
      const int key = order_key_of<format_of<H>>(H(x).bits());
      own = Kind == statistic::max ? own.of(key) : own.at(key, group.rank);
    }
    return group_result<Kind, R, T>(group.total(own), group.size);
  }
}

}  // namespace detail

// Not in h16 itself, where argument-dependent lookup would set them against users' own functions of these names.
namespace device {

// Every thread of the group must call, and gets the result: by default of x's type, or a size_t for an argmax. A block
// may have any size and shape. `width`, a power of two, divides a warp into groups that are independent of each other.
#define HALF16_GROUP_STATISTIC(kind)                                                                \
  template <class R = void, class T>                                                                \
  __device__ auto warp_##kind(T x, unsigned width = 32) {                                           \
    return detail::statistic_of_threads<detail::statistic::kind, R>(detail::lane_group(width), x);  \
  }                                                                                                 \
  template <class R = void, class T>                                                                \
  __device__ auto block_##kind(T x) {                                                               \
    return detail::statistic_of_threads<detail::statistic::kind, R>(detail::whole_block(), x);      \
  }                                                                                                 \
  template <class R = void, class T>                                                                \
  __device__ auto warp_row_##kind(const T* row, detail::size_t n, unsigned width = 32) {            \
    return detail::statistic_of_row<detail::statistic::kind, R>(detail::lane_group(width), row, n); \
  }                                                                                                 \
  template <class R = void, class T>                                                                \
  __device__ auto block_row_##kind(const T* row, detail::size_t n) {                                \
    return detail::statistic_of_row<detail::statistic::kind, R>(detail::whole_block(), row, n);     \
  }
HALF16_GROUP_STATISTIC(sum)
HALF16_GROUP_STATISTIC(mean)
HALF16_GROUP_STATISTIC(max)
HALF16_GROUP_STATISTIC(argmax)
#undef HALF16_GROUP_STATISTIC

}  // namespace device
}  // namespace h16
