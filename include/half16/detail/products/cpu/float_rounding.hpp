// What the two routes that take bfloat16 through float first have in common: the rounding test, and the redo in double.
//
// A product of two bfloat16 has 16 bits, so float holds it unless it overflows or underflows. A route gives each output
// a sum s of its products, computed in float, and a size Z, such that for a depth of at most 2^20
//
//   (a) |s - exact| <= 1.01 v Z, or s or Z is not finite;
//   (b) the magnitudes of the products add up to at most 2.1 Z;
//   (c) what can be lost to underflow, in all the products and the bias, is at most 2^-11 v Z; and Z >= 2^-109.
//
// Adding the bias gives t, with one more error of v |t|. Forming each end of the interval t ± e errs by v (|t| + e).
// So e = 1.02 v (Z + 2 |t|), computed with two roundings, leaves the exact sum strictly between the ends. If they round
// alike, the output is right. If s or Z is not finite, nor is e, and the ends differ or are NaN.
//
// A few outputs in a hundred stay open. For each, the products are made in float again, but added in double, where none
// passes through more than 2^17 + 8 additions. By (b) those err by at most 2^17.01 u 2.1 Z < 2^-10.9 v Z. With (c), and
// the few u |t| that the bias and the ends add, the error is now under 2^-9 e.
#pragma once

#include "../../exact/interval.hpp"
#include "exact_outputs.hpp"
#include "widened_pair.hpp"

namespace h16::detail {

inline constexpr size_t longest_float_first = size_t{1} << 20;

struct open_in_float {
  uint32 row;
  uint32 col;
  float error;
};

// Writes the outputs of p from (row, col) on, one for each lane. Lists those that stay open, and returns the new end of
// the list.
template <class F, class H>
HALF16_HOST_INLINE open_in_float* round_in_float(const F& sum, const F& size, const product<H, H>& p, size_t row,
                                                 size_t col, open_in_float* open) {
  F total = sum;
  if (p.bias.data != nullptr) total = total + row_segment<const H, F::size>(p.bias, row, col).template load<F>();
  F error = fma(magnitude(total), 2, size) * (1.02F * float_roundoff);
  F top_half = F::from_bits(0xFFFF0000);
  F low = ready_to_narrow<format_of<H>>(total - error) & top_half;
  F high = ready_to_narrow<format_of<H>>(total + error) & top_half;
  const row_segment<H, F::size> to(p.out, row, col);
  to.store(high);

  // As floats, so that a NaN fails. -0 equals +0, but with e > 2^-133 the ends cannot round to those two.
  const uint64 right = (low == high).lane_bits();
  float errors[size_t{F::size}];
  error.store(&errors[0]);
  for (uint64 rest = ~right & ((uint64{1} << to.count()) - 1); rest != 0; rest &= rest - 1) {
    const auto lane = size_t(top_bit(rest & (0 - rest)));
    *open++ = {uint32(row), uint32(col + lane), errors[lane]};
  }
  return open;
}

// Redoes the open outputs of p, and leaves at the front of the list those that are open still. Returns how many.
// `rows` and `columns` hold the factors, each as a dense row, perhaps with zeros after it.
struct double_redo_loop {
  template <class Lanes, class H>
  HALF16_HOST_INLINE static size_t run(const product<H, H>& p, matrix_view<const H> rows, matrix_view<const H> columns,
                                       open_in_float* open, size_t count) {
    size_t left = 0;
    if constexpr (Lanes::size > 1) {
      using F = floats<typename Lanes::target, 0>;
      for (size_t n = 0; n < count; ++n) {
        const open_in_float own = open[n];
        const H* const next = columns.row(open[n + 1 < count ? n + 1 : n].col);
        const uint64 sum = dot<F>(rows.row(own.row), columns.row(own.col), next, rows.cols());
        if (!write_if_decided(p, own, wide_lane::from_bits(sum))) open[left++] = own;
      }
    }
    return left;
  }

 private:
  template <class F, class H>
  HALF16_HOST_INLINE static uint64 dot(const H* a, const H* b, const H* next, size_t depth) {
    constexpr size_t step = 2 * F::size;
    doubles_for<F> first;
    doubles_for<F> second;
    size_t k = 0;
    for (; k + step <= depth; k += step) {
      prefetch<1>(next + k, 0);
      add_products<F>(a + k, b + k, first, second);
    }
    if (k < depth) add_products<F>(last_step<H, step>(a, depth).items, b + depth - step, first, second);
    return total_of_lanes(first + second);
  }

  template <class F, class H, class D>
  HALF16_HOST_INLINE static void add_products(const H* a, const H* b, D& first, D& second) {
    const widened_pair<F> x(a);
    const widened_pair<F> y(b);
    first = first + as_doubles(x.first * y.first);
    second = second + as_doubles(x.second * y.second);
  }

  template <class H>
  HALF16_HOST_INLINE static bool write_if_decided(const product<H, H>& p, const open_in_float& own, wide_lane sum) {
    using Format = format_of<H>;
    if (p.bias.data != nullptr) sum = sum + wide_lane::load(&p.bias(own.row, own.col));
    const wide_lane error = wide_lane::from_bits(widen<binary64, binary32>(bits_of(own.error))) * two_to(-9);
    const uint64 high = bits_of(sum + error);
    const auto bits = narrow<Format, binary64>(high);
    // An overflow in float says nothing about the exact sum.
    if ((high & binary64::magnitude) >= binary64::infinity) return false;
    std::memcpy(static_cast<void*>(&p.out(own.row, own.col)), &bits, sizeof bits);
    return narrow<Format, binary64>(bits_of(sum - error)) == bits;
  }
};

// Takes open outputs through the later stages, and tells when they are so many that double would have been quicker.
template <class H>
class float_redo {
 public:
  // For an attempt at this many outputs.
  HALF16_HOST_FUNCTION float_redo(isa set, size_t outputs, exact_outputs<H, H>& exact)
      : set_(set), exact_(exact), allowance_(outputs / 64 + 32) {}

  // The list is from some more `outputs` of p. Returns false if the attempt should be given up, and those outputs are
  // then not all right.
  HALF16_HOST_FUNCTION bool finish(const product<H, H>& p, size_t outputs, matrix_view<const H> rows,
                                   matrix_view<const H> columns, open_in_float* open, size_t count) {
    allowance_ += outputs / 4;
    if (count == 0) return true;
    if (!spend(count)) return false;
    const size_t left = run_on<double_redo_loop>(set_, p, rows, columns, open, count);
    if (!spend(left * cost_of_exact_sum)) return false;
    for (size_t n = 0; n < left; ++n) exact_.add(p, open[n].row, open[n].col);
    return true;
  }

 private:
  // In redos, of which the sums in double that were spared are worth about one for every four outputs.
  static constexpr size_t cost_of_exact_sum = 4;

  HALF16_HOST_FUNCTION bool spend(size_t cost) {
    if (cost > allowance_) return false;
    allowance_ -= cost;
    return true;
  }

  isa set_;
  exact_outputs<H, H>& exact_;
  size_t allowance_;
};

}  // namespace h16::detail
