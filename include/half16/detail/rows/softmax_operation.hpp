// softmax and log_softmax as operations on rows.
#pragma once

#include "long_softmax.hpp"
#include "softmax_pairs.hpp"

namespace h16::detail {

template <class T, class R>
HALF16_INLINE constexpr bool has_softmax() {
  constexpr bool suits = is_half_or_float<T> && is_one_of<R, T, float>;
  static_assert(suits, "half16: softmax takes half16, bfloat16 or float, and its output has that type or is float");
  return suits;
}

template <class T, class R, bool IsLog>
struct softmax_operation {
  using number = T;
  using format = format_of<T>;
  using output = R;
  using column = T;
  using extent = unmasked_range<format>;
  template <class V>
  using sums = exponential_sums<V, IsLog>;
  using summer = exponential_summer<format_of<R>, IsLog>;
  using row = conditional<IsLog, log_softmax_row<format_of<R>>, softmax_row<format_of<R>>>;
  // An output of softmax is rational, but for 0, only where all k unmasked elements have t = 0. It is then 1 / k, which
  // is a tie only in binary16, at 1 / 2^25. The fourth stage has time for that.
  using ties = conditional<IsLog, row, no_ties>;
  using pairs = softmax_pairs<format_of<R>, IsLog>;
  using exact = exact_softmax<T, R, IsLog>;
  using longer = long_softmax<T, IsLog>;

  static constexpr bits_type<T> padding = format::sign | format::infinity;
  static constexpr bool sums_need_extent = true;
  static constexpr bool saves_terms = !IsLog && !is_same<R, float>;

  // The float is read as bits, which no flag can flush or take for finite.
  HALF16_INLINE explicit softmax_operation(float factor) : scale(opaque(bit_cast<uint32>(factor))) {}

  [[nodiscard]] HALF16_INLINE status fault() const {
    return (scale.bits & binary32::magnitude) < binary32::infinity ? status::ok : status::bad_scale;
  }

  softmax_scale scale;
  no_columns columns = {};
};

}  // namespace h16::detail
