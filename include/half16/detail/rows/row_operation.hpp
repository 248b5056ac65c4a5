// What an operation on rows is made of. The walks in cpu/ and gpu/ take each row through these steps, and know nothing
// else of the operation. softmax_operation.hpp is the shortest example.
//
//   number, format     of the elements
//   padding            the bits of an element that changes no extent and no sum
//   columns            a member: no_columns, or a record of column_arrays, such as a weight and a bias
//
//   extent             a greatest_keys: what comparing the elements tells
//   sums<V>            a record of the sums over a row, as doubles or as lanes of them
//   summer             from (op, extent). add(x, sums) adds an element to the sums, and returns its term.
//   sums_need_extent   if not, the summer ignores the extent, and one pass may find both
//
//   row                from (op, row_length, extent, sums). Unless is_nan(), its first_stage(x, columns) in float, if
//   it
//                      has_first_stage(), and its second_stage(x, columns) in double, give intervals for an output.
//   saves_terms        if so, first_stage gets the element's term, rounded to float, in place of the element
//   ties               from the same. narrow(interval, x, columns) decides what lies on or just beside a midpoint for a
//                      simple reason.
//   exact              the last stage. After include(op, extent, x) and add(other) over the whole row, result(...)
//                      rounds any output.
//
// A record names its members, and has map(f), which gives the record of f's results.
#pragma once

#include "../exact/interval.hpp"
#include "../exact/sum_error.hpp"
#include "../view/matrix_view.hpp"

namespace h16::detail {

// What all the rows of a call share. The order of a row's additions differs between targets, so each says how many
// a term can pass through.
struct row_length {
  HALF16_INLINE row_length(size_t n, size_t additions)
      : count(double(int64(n))), inverse(value_of(wide_lane(1) / count)), sum_error(error_of_additions(additions)) {}

  double count;
  double inverse;    // within u
  double sum_error;  // a sum errs by at most this much of the sum of its terms' sizes
};

// An entry for each column. If `values` is null, all have the bits `absent`.
template <class T>
struct column_array {
  const T* values;
  uint16 absent;
};

struct no_columns {
  template <class Function>
  HALF16_INLINE no_columns map(const Function& /*f*/) const {
    return {};
  }
};

// Without columns, equal elements have equal results.
template <class Op>
inline constexpr bool has_columns = !is_same<decltype(Op::columns), no_columns>;

template <class Op>
using sums_of = typename Op::template sums<double>;

template <class Op>
struct row_call {
  Op op;
  matrix_view<const typename Op::number> in;
  matrix_view<typename Op::number> out;  // It may be `in`.
};

}  // namespace h16::detail
