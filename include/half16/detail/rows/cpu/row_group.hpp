// Some rows, and what is gathered about them before any is written. That is first done roughly, where it saves time.
#pragma once

#include <new>

#include "../../sum/cpu/total.hpp"
#include "rough_exponentials.hpp"

namespace h16::detail {

template <class Op>
struct row_facts {
  // In place, since copying what was just written in smaller pieces would stall the CPU.
  HALF16_HOST_INLINE void prepare(const Op& op, const row_length& n, bool roughly) {
    new (&row) typename Op::row(op, n, extent, sums);
    is_rough = roughly;
  }

  typename Op::extent extent;
  row_sums sums;
  typename Op::row row;
  bool is_rough = false;
};

// With a policy other than serial, a group is one row, which threads divide.
template <class Op>
class row_group {
  using T = typename Op::number;
  using extent = typename Op::extent;

 public:
  static constexpr size_t most_rows = 16;

  HALF16_HOST_INLINE row_group(const Op& operation, size_t n) : op(operation), length(n, sum_loop::depth(set, n)) {}

  template <class Policy>
  HALF16_HOST_FUNCTION void gather(Policy policy) {
    extent extents[most_rows];
    row_sums sums[most_rows];
    if constexpr (Op::is_norm) {
      // The least unit of half16 serves a usual row as well as its own.
      constexpr bool is_rough = !has_range_of_float<typename Op::format>;
      if constexpr (is_rough) {
        std::fill_n(&extents[0], in.rows(), extent::at_worst());
      } else {
        find_extents(policy, in, &extents[0]);
      }
      find_sums<sum_loop>(policy, op, in, &extents[0], &sums[0], {});
      for (size_t r = 0; r < in.rows(); ++r) {
        facts[r].extent = extents[r];
        facts[r].sums = sums[r];
        facts[r].prepare(op, length, is_rough);
        if (is_rough && HALF16_UNLIKELY(!facts[r].row.has_tight_bounds())) refine(policy, r, facts[r], {});
      }
    } else {
      find_extents(policy, in, &extents[0]);
      const rough_exponentials rough(op.scale);
      const bool tries_rough = set != isa::scalar && rough.suits_scale();
      if (tries_rough) find_sums<rough_exponentials>(policy, rough, in, &extents[0], &sums[0], saved);
      row_length rough_length = length;
      rough_length.sum_error += rough_exponentials::error;
      for (size_t r = 0; r < in.rows(); ++r) {
        facts[r].extent = extents[r];
        facts[r].sums = sums[r];
        if (tries_rough && rough.finish<!Op::saves_terms>(extents[r], facts[r].sums)) {
          facts[r].prepare(op, rough_length, true);
        } else {
          refine(policy, r, facts[r], Op::saves_terms ? saved.block(r, 0, 1, in.cols()) : saved);
        }
      }
    }
  }

  template <class Policy>
  HALF16_PER_FLAGS HALF16_NOINLINE void refine(Policy policy, size_t r, row_facts<Op>& of_row,
                                               [[maybe_unused]] matrix_view<float> terms) const {
    if constexpr (Op::is_norm) {
      find_extents(policy, in.block(r, 0, 1, in.cols()), &of_row.extent);
    } else if (!of_row.extent.is_nan()) {
      find_sums<sum_loop>(policy, op, in.block(r, 0, 1, in.cols()), &of_row.extent, &of_row.sums, terms);
    }
    of_row.prepare(op, length, false);
  }

  const Op& op;
  const isa set = active_isa();
  const row_length length;
  matrix_view<const T> in;  // It is never where `out` is.
  matrix_view<T> out;
  matrix_view<float> saved;
  row_facts<Op> facts[most_rows];

 private:
  // Calls pass(some columns, the first of them, their results), so that results[r] is for all of row r.
  template <class Policy, class Partial, class Pass>
  HALF16_HOST_INLINE static void over_columns(Policy policy, matrix_view<const T> rows, Partial* results, Pass pass) {
    if constexpr (is_same<Policy, serial_policy>) {
      pass(rows, size_t{0}, results);
    } else {
      *results = add_shares(policy, rows.cols(), [&](size_t first, size_t count) {
        Partial share;
        pass(rows.block(0, first, 1, count), first, &share);
        return share;
      });
    }
  }

  template <class Policy>
  HALF16_HOST_INLINE void find_extents(Policy policy, matrix_view<const T> rows, extent* extents) const {
    over_columns(policy, rows, extents,
                 [&](auto part, size_t /*first*/, extent* found) { run_on<extent_loop>(set, part, found); });
  }

  template <class Loop, class Policy, class Summer>
  HALF16_HOST_INLINE void find_sums(Policy policy, const Summer& summer, matrix_view<const T> rows,
                                    const extent* extents, row_sums* sums, matrix_view<float> terms) const {
    over_columns(policy, rows, sums, [&](auto part, size_t first, row_sums* found) {
      run_on<Loop>(set, summer, part, extents, found,
                   terms.empty() ? terms : terms.block(0, first, part.rows(), part.cols()));
    });
  }
};

}  // namespace h16::detail
