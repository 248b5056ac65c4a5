// What an operation on rows is made of. The walks in cpu/ and gpu/ take each row through these steps, and know nothing
// else of the operation. softmax_operation.hpp is the shortest example.
//
//   number, format     of the elements
//   output, column     the types of the results, and of the columns' entries
//   padding            the bits of an element that changes no extent and no sum
//   columns            a member: no_columns, or a record of column_arrays, such as a weight and a bias
//   fault()            what is wrong with the operation's own parameter, or ok
//
//   extent             a greatest_keys: what comparing the elements tells
//   sums<V>            a record of the sums over a row, as doubles or as lanes of them
//   summer             from (op, extent). add(x, sums) adds an element to the sums, and returns its term.
//   sums_need_extent   if not, the summer ignores the extent, and one pass may find both
//
//   row                from (op, row_length, extent, sums). Unless is_nan(), two stages give intervals for an output:
//                      first_stage(x, columns) in float, if has_first_stage(), and second_stage(x, columns) in double.
//                      Outputs that are floats start at the second.
//   saves_terms        if so, first_stage gets the element's term, rounded to float, in place of the element
//   ties               from the same. narrow(interval, x, columns) decides what lies on or just beside a midpoint for a
//                      simple reason. It may be no_ties. Otherwise narrow rests on sides_of(boundary, x, columns),
//                      which takes any float of at most 12 bits, and may be called if can_tell_sides().
//   pairs              the third stage, in pairs of doubles, or no_pairs. A summer<D> from (op, extent) takes add(x)
//                      over the whole row, and its total() is the `sums`; a CPU finds those in cpu_steps::pairs_of.
//                      From (op, row_length, extent, sums), narrow(interval, x) then decides nearly all that is open.
//   exact              the fourth stage. After include(op, extent, x) and add(other) over the whole row, result(...)
//                      rounds any output, or gives NaN for one that needs the next.
//   longer             the fifth, in numbers of any length, or no_longer_stage. From (digits, length), it takes
//                      include(op, extent, x) over the whole row. exact.result_by(it, ...) then gives NaN only if that
//                      length is too short.
//
// A record names its members, and has map(f), which gives the record of f's results.
#pragma once

#include "../exact/element_bits.hpp"
#include "../exact/interval.hpp"
#include "../exact/sum_error.hpp"
#include "../view/status.hpp"

namespace h16::detail {

template <class T>
using bits_type = typename format_of<T>::bits;

// What all the rows of a call share. The order of a row's additions differs between targets, so each says how many
// a term can pass through.
struct row_length {
  HALF16_INLINE row_length(size_t n, size_t additions)
      : count(double(int64(n))), inverse(value_of(wide_lane(1) / count)), sum_error(error_of_additions(additions)) {}

  // For sums that are kept in so many bits fewer than double has.
  [[nodiscard]] HALF16_INLINE row_length coarser(int bits) const {
    row_length n = *this;
    n.sum_error *= two_to(bits);
    n.missing_bits += bits;
    return n;
  }

  // For terms that are rougher than the stages take them to be.
  [[nodiscard]] HALF16_INLINE row_length with_terms_within(double error) const {
    row_length n = *this;
    n.sum_error += error;
    return n;
  }

  double count;
  double inverse;        // within u
  double sum_error;      // a sum errs by at most this much of the sum of its terms' sizes
  int missing_bits = 0;  // a sum is exact up to 2^(53 - missing_bits) units
};

// An entry for each column. If `values` is null, all have the bits `absent`.
template <class T>
struct column_array {
  const T* values;
  bits_type<T> absent;
};

struct no_columns {
  template <class Function>
  HALF16_INLINE no_columns map(const Function& /*f*/) const {
    return {};
  }
};

struct no_pairs {};
struct no_longer_stage {};

// Where outputs lie, as narrowed_by takes it: both hold on the boundary, and neither where that is not known.
template <class D>
struct sides {
  typename D::mask is_above;
  typename D::mask is_below;
};

// Whether a rounded a - b is exact. Of the two operations that undo it, the one that gives the lesser of a and b in
// size is always exact (Dekker's lemma), so both match only if the difference was.
template <class D>
HALF16_INLINE typename D::mask is_exact_difference(const D& difference, const D& a, const D& b) {
  return (difference + b == a) & (a - difference == b);
}

struct no_ties {
  template <class... Facts>
  HALF16_INLINE explicit no_ties(Facts... /*of_row*/) {}

  template <class D>
  [[nodiscard]] HALF16_INLINE interval<D> narrow(const interval<D>& y, const D& /*x*/, no_columns /*at*/) const {
    return y;
  }
};

// Without columns, equal elements have equal results.
template <class Op>
inline constexpr bool has_columns = !is_same<decltype(Op::columns), no_columns>;

template <class Op>
inline constexpr bool has_pair_stage = !is_same<typename Op::pairs, no_pairs>;

template <class Op>
inline constexpr bool has_longer_stage = !is_same<typename Op::longer, no_longer_stage>;

template <class Op>
inline constexpr bool gives_floats = is_same<typename Op::output, float>;

template <class Op>
using sums_of = typename Op::template sums<double>;

// A result's bits, if both ends are equal.
template <class Op>
using output_ends = interval<bits_type<typename Op::output>>;

// One row of a call. The steps are the distances between its elements.
template <class T, class R>
struct strided_row {
  // A call refuses any other overlap.
  [[nodiscard]] HALF16_INLINE bool is_in_place() const { return static_cast<const void*>(in) == out; }

  const T* in;
  R* out;
  size_t n;
  size_t in_step = 1;
  size_t out_step = 1;
};

template <class Op>
using row_for = strided_row<typename Op::number, typename Op::output>;

}  // namespace h16::detail
