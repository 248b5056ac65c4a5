// One more pass for a row of layer_norm that needs_exact_mean: its sum was rounded, and its mean is too near a number
// of its format for that error. Every output near 0 would otherwise need the last stage. The pass finds the exact sum,
// from which norm_row has the mean to twice the precision of double. Such a row is finite, as no NaN is near anything.
//
// The functions are static and out of line, which keeps the long integers out of a kernel's registers, even with -rdc.
#pragma once

#include "../../sum/gpu/thread_total.hpp"
#include "row_tile.hpp"

namespace h16::detail {

template <class Op>
inline constexpr bool has_mean = is_same<typename Op::summer, moment_summer<true>>;

template <class Op>
using exact_row_sum = exact_sum<typename Op::format, 1>;

// A thread among those that share a row, or a part of one.
struct place_in_group {
  unsigned rank;
  unsigned size;
};

// Of the elements that fall to this thread.
template <class T, class R>
static __device__ HALF16_NOINLINE exact_sum<format_of<T>, 1> own_exact_sum(place_in_group place, strided_row<T, R> row,
                                                                           row_part part = {}) {
  return thread_total(place, row.n, part, stepped_row<const T>{row.in, row.in_step});
}

template <class Op>
static __device__ HALF16_NOINLINE typename Op::row row_from_exact_sum(Op op, row_length n, row_totals<Op> totals,
                                                                      exact_row_sum<Op> sum) {
  sums_of<Op> sums = fragment_summer<Op>::in_double(totals.sums);
  sums.elements = sum.template rounded<double>();
  const auto rest = sum.less(sums.elements).template rounded<double>();
  return {op, fragment_summer<Op>::with_error(n), totals.extent, sums, &rest};
}

}  // namespace h16::detail
