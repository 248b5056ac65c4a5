// The exact sum of the elements of a row that fall to one thread, or of their products with those of a second row.
#pragma once

#include "../../executor/gpu/row_layout.hpp"
#include "../../simd/single_lane.hpp"
#include "../term_range.hpp"

namespace h16::detail {

// Two loads for each row keep memory busy, and leave registers for a wide total.
using reduction_layout = row_layout<2>;

template <class T>
struct fragment_terms {
  static constexpr int count = reduction_layout::elements;

  __device__ magnitude_range<format_of<T>> magnitudes() const {
    magnitude_range<format_of<T>> found;
#pragma unroll
    for (const T& x : items) found.include(x.bits());
    return found;
  }

  T items[count];
};

// These two are out of line, which keeps a wide total out of the registers. Unless they are static, -rdc lets them
// take more registers than a kernel with launch bounds has, which is an error.
template <class Total, class... T>
static __device__ HALF16_NOINLINE void add_as_integers(Total& total, fragment_terms<T>... factors) {
#pragma unroll 1
  for (int k = 0; k < reduction_layout::elements; ++k) total.add_term(factors.items[k]...);
}
template <class Total, class Sums>
static __device__ HALF16_NOINLINE void pass_out_of_line(Total& total, Sums sums, uint32 count) {
  sums.pass_to(total, count);
}

template <class Group, class T, class... Others>
__device__ auto thread_total(const Group& group, size_t n, row_part part, const T* row, const Others*... others) {
  using Format = format_of<T>;
  constexpr int factor_count = 1 + sizeof...(Others);
  constexpr bool has_fixed_digits = fits_digit_sums<Format, factor_count>;
  using Sums = digit_sums<usual_lane, Format, factor_count>;

  exact_sum<Format, factor_count> total{};
  Sums sums(-60);    // Where digits can move, they start out around 1.
  uint32 count = 0;  // the terms in `sums`
  const auto restart_digits = [&](int unit) {
    if constexpr (has_fixed_digits) {
      if (count != 0) sums.pass_to(total, count);
    } else {
      if (count != 0) pass_out_of_line(total, sums, count);
    }
    sums = Sums(unit);
    count = 0;
  };

  const auto add = [&](const fragment_terms<T>& terms, const fragment_terms<Others>&... factors) {
    if constexpr (!has_fixed_digits) {
      // The digits stay where they are until a fragment does not fit them.
      const term_range range(terms.magnitudes(), factors.magnitudes()...);
      if (!range.fits(4, sums.unit())) {
        if (!range.fits(4, range.best_unit(4))) return add_as_integers(total, terms, factors...);
        restart_digits(range.best_unit(4));
      }
    }
#pragma unroll
    for (int k = 0; k < fragment_terms<T>::count; ++k) sums.add(&terms.items[k], &factors.items[k]...);
    count += fragment_terms<T>::count;
    static_assert(Sums::capacity % fragment_terms<T>::count == 0);
    if (HALF16_UNLIKELY(count == Sums::capacity)) restart_digits(sums.unit());
  };

  // Padding is the term -0, or -0 times +0. Beside at least one real term, that changes no sum, nor the sign of a zero.
  for_each_tile<reduction_layout>(group, row, n, part, [&](const reduction_layout& layout) {
    if (layout.in_row == 0) return;
    add(bit_cast<fragment_terms<T>>(layout.load(row, Format::sign)),
        bit_cast<fragment_terms<Others>>(layout.load(others, 0))...);
  });
  restart_digits(0);
  return total;
}

}  // namespace h16::detail
