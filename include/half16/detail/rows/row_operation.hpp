// What softmax and the norms have in common. The walks in cpu/ and gpu/ take each row of an operation through its
// parts:
//
//   extent   what comparing the elements tells: the greatest of each of its two keys
//   summer   from the extent: add(x, first, second) adds doubles to two sums, and returns what may be saved
//   row      from the extent and the sums: first_stage and second_stage give brackets
//   ties     from the same: narrow(bracket) decides what lies on or just beside a midpoint for a simple reason
//   exact    from the extent: include(x) and add(other) over the whole row, and then result(...), the last stage
#pragma once

#include "../exact/interval.hpp"

namespace h16::detail {

// An extent derives from this, and has make_keys(first, second), which turns two copies of some bits into keys, and
// key_count. Keys compare as signed integers. Halves is uint16, or a vector of those.
struct greatest_keys {
  HALF16_INLINE void add(greatest_keys other) {
    first = other.first > first ? other.first : first;
    second = other.second > second ? other.second : second;
  }

  short first = lowest<short>;
  short second = lowest<short>;
};

template <class Extent>
HALF16_INLINE void include_in(Extent& extent, uint16 x) {
  uint16 second = x;
  Extent::make_keys(x, second);
  extent.add({short(x), Extent::key_count == 2 ? short(second) : lowest<short>});
}

// The order of the additions differs between targets, so the bounds allow for any.
struct row_sums {
  HALF16_INLINE void add(const row_sums& other) {
    first += other.first;
    second += other.second;
  }

  double first = 0;
  double second = 0;
};

// The relative error of a sum of positive terms, none of which went through more additions than this.
HALF16_INLINE double error_of_additions(size_t depth) {
  return double(int64(depth + depth / 64 + 1)) * double_rounding;
}

// What all the rows of a call share.
struct row_length {
  HALF16_INLINE row_length(size_t n, size_t depth_of_sums)
      : count(double(int64(n))),
        inverse(value_of(wide_lane(1) / count)),
        sum_error(error_of_additions(depth_of_sums)) {}

  double count;
  double inverse;
  double sum_error;
};

// A weight and a bias, as numbers or as lanes.
template <class F>
struct column {
  F weight;
  F bias;
};

}  // namespace h16::detail
