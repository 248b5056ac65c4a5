// The two ways in which a thread adds its fragment to the sums of a row: in double, or where that is slow in pairs of
// floats. A summer is made from (op, extent), and has
//
//   sum_type               what each of the operation's sums is kept in, until the whole row is added up
//   add(x, sums, saved)    If the operation saves its terms, `saved` gets them.
//   in_double(sums)        the row's sums, as the stages take them
//   with_error(length)     the row_length whose errors are those of these sums
#pragma once

#include "../../exact/float_pair_exponential.hpp"
#include "../norm_stages.hpp"
#include "fragments.hpp"
#include "scaled_pair.hpp"

namespace h16::detail {

template <class Op>
class summer_in_double {
 public:
  using sum_type = double;

  __device__ summer_in_double(const Op& op, const typename Op::extent& extent) : summer_(op, extent) {}

  template <int Elements>
  __device__ void add(const fragment_in<typename Op::format, Elements>& x, sums_of<Op>& sums,
                      [[maybe_unused]] float* saved) const {
    typename Op::template sums<quick_lane> own;
#pragma unroll
    for (int k = 0; k < Elements; ++k) {
      [[maybe_unused]] const quick_lane term = summer_.add(double_at<typename Op::format>(x, k), own);
      if constexpr (Op::saves_terms) saved[k] = nearest_float(value_of(term));
    }
    sums.add(own.map([](const quick_lane& sum) { return value_of(sum); }));
  }

  __device__ static sums_of<Op> in_double(const sums_of<Op>& sums) { return sums; }
  __device__ static row_length with_error(const row_length& n) { return n; }

 private:
  typename Op::summer summer_;
};

template <class Op>
struct summer_of_scaled_pairs {
  using sum_type = scaled_pair;
  using sums_type = typename Op::template sums<scaled_pair>;

  __device__ static sums_of<Op> in_double(const sums_type& sums) {
    return sums.map([](const scaled_pair& sum) { return sum.in_double(); });
  }
};

template <class Op, class Summer = typename Op::summer>
class summer_in_floats;

template <class Op, bool Centers>
class summer_in_floats<Op, moment_summer<Centers>> : public summer_of_scaled_pairs<Op> {
 public:
  __device__ summer_in_floats(const Op& /*op*/, const typename Op::extent& /*extent*/) {}

  // The elements are divided by a power of two that takes the greatest under 4, and to 2^-7 or more unless it is 0, as
  // scaled_pair needs. A square has at most 22 bits, so it is exact unless it underflows.
  template <int Elements>
  __device__ void add(const fragment_in<typename Op::format, Elements>& x, moments<scaled_pair, Centers>& sums,
                      float* /*saved*/) const {
    uint32 greatest = 0;
#pragma unroll
    for (int k = 0; k < Elements; ++k) {
      greatest = ::max(greatest, uint32(magnitude(float_at<typename Op::format>(x, k)).part[0]));
    }
    const int exponent = clamped(int(greatest >> binary32::fraction_bits) - binary32::bias, -126, 126);
    const gpu_float factor = float_power_or_zero(-exponent);
    moments<double_pair<gpu_float>, Centers> own;
#pragma unroll
    for (int k = 0; k < Elements; ++k) {
      const gpu_float scaled = float_at<typename Op::format>(x, k) * factor;
      own.squares = own.squares + scaled * scaled;
      if constexpr (Centers) own.elements = own.elements + scaled;
    }
    sums.squares += scaled_pair::of(own.squares, 2 * exponent);
    if constexpr (Centers) sums.elements += scaled_pair::of(own.elements, exponent);
  }

  __device__ static row_length with_error(const row_length& n) { return n.coarser(scaled_pair::missing_bits); }
};

// Out of line, or else each pass would have a copy of its 90 instructions for every element of a fragment.
template <class F>
static __device__ HALF16_NOINLINE scaled_pair softmax_term_in_floats(F x, F top, F scale) {
  const pair_with_exponent<F> term = exp_in_float_pairs(x, top, scale);
  return scaled_pair::of(term.significand, int(term.exponent.part[0]));
}

// Each term's pair is between 0.7 and 1.42, which suits scaled_pair.
template <class Op, class Format, bool IsLog>
class summer_in_floats<Op, exponential_summer<Format, IsLog>> : public summer_of_scaled_pairs<Op> {
 public:
  __device__ summer_in_floats(const Op& op, const typename Op::extent& range)
      : top_(half_as_float<Format>(range.top_bits(op.scale.is_negative()), 0)),
        scale_(gpu_float::from_bits(op.scale.bits)) {}

  template <int Elements>
  __device__ void add(const fragment_in<Format, Elements>& x, exponential_sums<scaled_pair, IsLog>& sums,
                      [[maybe_unused]] float* saved) const {
    scaled_pair own;  // For log_softmax it leaves out the tops, which are counted.
    [[maybe_unused]] int tops = 0;
#pragma unroll
    for (int k = 0; k < Elements; ++k) {
      const gpu_float element = float_at<Format>(x, k);
      scaled_pair term = softmax_term_in_floats(element, top_, scale_);
      if constexpr (IsLog) {
        // By their difference, which no flag flushes.
        const bool is_top = uint32(magnitude(element - top_).part[0]) == 0;
        tops += int{is_top};
        term = is_top ? scaled_pair{} : term;
      } else {
        saved[k] = term.in_float();
      }
      own += term;
    }
    if constexpr (IsLog) {
      sums.below_top += own;
      own += scaled_pair::of({gpu_float(float(tops)), gpu_float()}, 0);
    }
    sums.terms += own;
  }

  // The terms' own errors join those of the additions. As softmax_row shows, T counts each term at a mean t of at most
  // ln(n) < 28. log_softmax_row counts them at the greatest t that matters to it.
  __device__ static row_length with_error(const row_length& n) {
    constexpr int t = IsLog ? negligible_t<Format> + negligible_t<binary32> : 28;
    return n.coarser(scaled_pair::missing_bits)
        .with_terms_within(float_pair_term_error + float_pair_exponent_error * t);
  }

 private:
  gpu_float top_;
  gpu_float scale_;
};

// Outputs that are floats need double in any case. The host's pass only needs the size of the sums, to find room for
// them, and does not know which code the card will run, so it takes the larger.
#if HALF16_DEVICE
inline constexpr bool sums_rows_in_floats = !has_fast_double(__CUDA_ARCH__);
#else
inline constexpr bool sums_rows_in_floats = true;
#endif

template <class Op>
using fragment_summer =
    conditional<sums_rows_in_floats && !gives_floats<Op>, summer_in_floats<Op>, summer_in_double<Op>>;

template <class Op>
using partial_sums_of = typename Op::template sums<typename fragment_summer<Op>::sum_type>;

}  // namespace h16::detail
