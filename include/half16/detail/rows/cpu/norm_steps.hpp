// The CPU's quicker ways through the steps of rms_norm and layer_norm.
#pragma once

#include "../../sum/cpu/total.hpp"
#include "../norm_operation.hpp"
#include "row_group.hpp"

namespace h16::detail {

template <class T, class W, bool Centers>
struct cpu_steps<norm_operation<T, W, Centers>> : plain_cpu_steps<norm_operation<T, W, Centers>> {
  using Op = norm_operation<T, W, Centers>;

  // The least number of binary16 is a unit of any row, and serves a usual one as well as its own. That saves a pass.
  template <class Executor>
  HALF16_HOST_FUNCTION static void gather(Executor on, row_group<Op>& group) {
    if constexpr (has_range_of_float<format_of<T>>) {
      group.gather(on);
    } else {
      typename Op::extent extents[row_group<Op>::most_rows];
      for (size_t r = 0; r < group.in.rows(); ++r) extents[r].include(1);
      group.gather_sums(on, &extents[0], rough_fact::extent);
      for (size_t r = 0; r < group.in.rows(); ++r) {
        if (HALF16_UNLIKELY(!group.facts[r].row.has_tight_bounds())) group.refine(on, r, group.facts[r]);
      }
    }
    for (size_t r = 0; r < group.in.rows(); ++r) {
      if constexpr (Centers) {
        if (HALF16_UNLIKELY(group.facts[r].row.needs_exact_mean())) tighten(group, r, group.facts[r]);
      } else if constexpr (is_same<format_of<W>, bfloat16_format>) {
        const wide_lane squares(group.facts[r].sums.squares);
        if (HALF16_UNLIKELY(holds(squares < small_squares(group)))) move_off_ties(group, group.facts[r]);
      }
    }
  }

  // Where the sum in double is not exact, the mean's error can be far more than the elements near it differ from it,
  // and then all of those are open. The exact sum takes one more pass.
  HALF16_HOST_FUNCTION static void tighten(const row_group<Op>& group, size_t r, row_facts<Op>& facts) {
    if constexpr (Centers) {
      if (!facts.row.has_rough_mean()) return;
      const auto sum = total_of(serial, group.in.cols(), group.in.row(r));
      facts.sums.elements = sum.template rounded<double>();
      const auto rest = sum.less(facts.sums.elements).template rounded<double>();
      facts.row = {group.op, group.length, facts.extent, facts.sums, &rest};
    }
  }

  HALF16_HOST_FUNCTION static void include_row(typename Op::exact& exact, const Op& /*op*/,
                                               const typename Op::extent& /*extent*/, const T* x, size_t n) {
    if constexpr (Centers) exact.sum = total_of(serial, n, x);
    exact.squares = total_of(serial, n, x, x);
  }

 private:
  // The Q whose d, below, is 2^-16.
  HALF16_HOST_INLINE static wide_lane small_squares(const row_group<Op>& group) {
    return wide_lane(group.op.epsilon) * group.length.count * two_to(-16);
  }

  // For rms_norm of bfloat16 beside an epsilon such as 1, whose root r has at most 7 bits. With d = Q / (n epsilon),
  //
  //   y = (w x / r) / sqrt(1 + d).
  //
  // Of tiny elements, each w x / r that is a midpoint M leaves y too near it for any interval. But both w x and M r
  // have at most 16 bits, so where they differ it is by at least 2^-16 of the greater. All d from 0 to 2^-15, both
  // excluded, thus give the same results, and the row is given one in the middle, which puts y as far from the
  // midpoints as it can be. If the true d is 0, the outputs are zeros with any.
  HALF16_PER_FLAGS HALF16_NOINLINE static void move_off_ties(const row_group<Op>& group, row_facts<Op>& facts) {
    const wide_lane epsilon(group.op.epsilon);
    const wide_lane root = sqrt(epsilon);
    if (!is_under(group.op.epsilon, 128) || !holds(fits_in_bits<7>(root) & (root * root == epsilon))) return;
    facts.sums.squares = value_of(small_squares(group));
    facts.prepare(group.op, group.length);
  }
};

}  // namespace h16::detail
