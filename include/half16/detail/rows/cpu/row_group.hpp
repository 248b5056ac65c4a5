// Some rows, and what is gathered about them before any is written. That is first done roughly, where it saves time.
#pragma once

#include <new>

#include "../../executor/cpu/parallel.hpp"
#include "row_gathering.hpp"

namespace h16::detail {

// What an operation may first find only roughly. It is found again for a row whose outputs the second stage leaves
// open.
enum class rough_fact : uint8 { none, extent, sums };

template <class Op>
struct HALF16_PER_FLAGS row_facts {
  // In place, since copying what was just written in smaller pieces would stall the CPU.
  HALF16_HOST_INLINE void prepare(const Op& op, const row_length& n, rough_fact which = rough_fact::none) {
    new (&row) typename Op::row(op, n, extent, sums);
    rough = which;
    has_second_stage = true;
  }

  typename Op::extent extent;
  sums_of<Op> sums;
  typename Op::row row;
  rough_fact rough = rough_fact::none;
  bool has_second_stage = true;  // If not, cpu_steps put off working that out, which most short rows never need.
};

// With an executor other than serial, a group is one row, which threads divide.
template <class Op>
class row_group {
  using T = typename Op::number;
  using extent = typename Op::extent;

 public:
  static constexpr size_t most_rows = 16;

  HALF16_HOST_INLINE row_group(const Op& operation, size_t n) : op(operation), length(n, sum_loop::depth<Op>(set, n)) {}

  // The plain way to gather the facts: the extents, and then the sums.
  template <class Executor>
  HALF16_HOST_INLINE void gather(Executor on) {
    extent extents[most_rows];
    find_extents(on, in, &extents[0]);
    gather_sums(on, &extents[0], rough_fact::none);
  }

  template <class Executor>
  HALF16_HOST_INLINE void gather_sums(Executor on, const extent* extents, rough_fact rough) {
    sums_of<Op> sums[most_rows];
    find_sums<sum_loop>(on, op, in, extents, &sums[0], saved);
    for (size_t r = 0; r < in.rows(); ++r) {
      facts[r].extent = extents[r];
      facts[r].sums = sums[r];
      facts[r].prepare(op, length, rough);
    }
  }

  // Finds again what is rough in these facts of row r. Unless `terms` is empty, it gets the row's terms.
  template <class Executor>
  HALF16_PER_FLAGS HALF16_NOINLINE void refine(Executor on, size_t r, row_facts<Op>& of_row,
                                               matrix_view<float> terms = {}) const {
    const matrix_view<const T> row = in.block(r, 0, 1, in.cols());
    if (of_row.rough == rough_fact::extent) find_extents(on, row, &of_row.extent);
    if (of_row.rough == rough_fact::sums) find_sums<sum_loop>(on, op, row, &of_row.extent, &of_row.sums, terms);
    of_row.prepare(op, length);
  }

  template <class Executor>
  HALF16_HOST_INLINE void find_extents(Executor on, matrix_view<const T> rows, extent* extents) const {
    over_columns(on, rows, extents,
                 [&](auto part, size_t /*first*/, extent* found) { run_on<extent_loop>(set, part, found); });
  }

  template <class Loop, class Executor, class Summer>
  HALF16_HOST_INLINE void find_sums(Executor on, const Summer& summer, matrix_view<const T> rows, const extent* extents,
                                    sums_of<Op>* sums, matrix_view<float> terms) const {
    over_columns(on, rows, sums, [&](auto part, size_t first, sums_of<Op>* found) {
      run_on<Loop>(set, summer, part, extents, found,
                   terms.empty() ? terms : terms.block(0, first, part.rows(), part.cols()));
    });
  }

  const Op& op;
  const isa set = active_isa();
  const row_length length;
  matrix_view<const T> in;  // It is never where `out` is.
  matrix_view<typename Op::output> out;
  matrix_view<float> saved;  // empty if the rows are too long, or the operation saves no terms
  row_facts<Op> facts[most_rows];

 private:
  // Calls pass(some columns, the first of them, their results), so that results[r] is for all of row r.
  template <class Executor, class Partial, class Pass>
  HALF16_HOST_INLINE static void over_columns(Executor on, matrix_view<const T> rows, Partial* results, Pass pass) {
    if constexpr (is_same<Executor, serial_executor>) {
      pass(rows, size_t{0}, results);
    } else {
      *results = add_parts(on, rows.cols(), [&](size_t first, size_t count) {
        Partial part;
        pass(rows.block(0, first, 1, count), first, &part);
        return part;
      });
    }
  }
};

// The steps that an operation may take in a quicker way of its own. It does so by specializing cpu_steps.
template <class Op>
struct plain_cpu_steps {
  template <class Executor>
  HALF16_HOST_FUNCTION static void gather(Executor on, row_group<Op>& group) {
    group.gather(on);
  }

  HALF16_HOST_FUNCTION static void prepare_second_stage(const row_group<Op>& /*group*/, row_facts<Op>& /*facts*/) {}

  // For a row whose second stage left an output open, and whose facts are no longer rough.
  HALF16_HOST_FUNCTION static void tighten(const row_group<Op>& /*group*/, size_t /*r*/, row_facts<Op>& /*facts*/) {}

  template <class T>
  HALF16_HOST_FUNCTION static void include_row(typename Op::exact& exact, const Op& op,
                                               const typename Op::extent& extent, const T* x, size_t n) {
    for (size_t i = 0; i < n; ++i) exact.include(op, extent, copy_of_element(x + i));
  }
};

template <class Op>
struct cpu_steps : plain_cpu_steps<Op> {};

}  // namespace h16::detail
