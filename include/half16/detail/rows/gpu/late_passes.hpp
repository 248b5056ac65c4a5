// The passes for a row that has outputs left open by its tiles. They go element by element, and are out of line, which
// keeps their long numbers out of a kernel's registers.
#pragma once

#include "../../exact/growing_exponential.hpp"
#include "../../executor/gpu/thread_groups.hpp"
#include "exact_mean.hpp"

namespace h16::detail {

// One thread's elements of a row, or of a part of one. The input must still be whole.
template <class Op>
class late_passes {
  using T = typename Op::number;
  using R = typename Op::output;

 public:
  template <class Group>
  __device__ late_passes(const Group& group, const Op& op, const row_length& length, const row_totals<Op>& totals,
                         const row_for<Op>& row, row_part part = {})
      : op_(op),
        length_(length),
        totals_(totals),
        row_(row),
        first_(part.index * group.size + group.rank),
        stride_(part.count * group.size) {}

  // The group writes the whole row, with as many stages as that takes.
  template <class Group>
  __device__ HALF16_ALWAYS void write_row(const Group& group) const {
    if constexpr (has_pair_stage<Op>) {
      const auto& pairs = pairs_from(group, sums_in_pairs());
      if (write_if_decided(row_, [&](bool writes) { return group.all(work_out_in_pairs(pairs, writes)); })) return;
    }
    const auto& exact = group.make_from_total(exact_sums(), [](const typename Op::exact& total) { return total; });
    if constexpr (has_longer_stage<Op>) {
      if (write_if_decided(row_, [&](bool writes) { return group.all(work_out_exactly(exact, writes)); })) return;
      if (group.rank == 0) write_alone(group, exact);
    } else {
      work_out_exactly(exact, true);
    }
    group.synchronize();
  }

  // Those that deduce their type are not nodiscard, as the host's pass of nvcc 12 makes it void, and then warns.
  __device__ HALF16_NOINLINE auto sums_in_pairs() const {
    typename Op::pairs::template summer<quick_lane> summer(op_, totals_.extent);
#pragma unroll 1
    for (size_t i = first_; i < row_.n; i += stride_) summer.add(as_double(element(i)));
    return summer.total();
  }

  // Each thread passes some of the row's sums.
  template <class Group, class Sums>
  __device__ decltype(auto) pairs_from(const Group& group, const Sums& own) const {
    return group.make_from_total(own, [&](const Sums& total) { return make_pairs(total); });
  }

  // Returns false if some result needs a later stage.
  [[nodiscard]] __device__ HALF16_NOINLINE bool work_out_in_pairs(const typename Op::pairs& pairs, bool writes) const {
    return work_out(totals_.template make<typename Op::row>(op_, length_), writes, stride_,
                    [&](size_t i, const interval<quick_lane>& y) {
                      return rounded_outputs<Op>(pairs.narrow(y, as_double(element(i))));
                    });
  }

 private:
  __device__ T element(size_t i) const { return row_.in[i * row_.in_step]; }

  template <class Sums>
  __device__ HALF16_NOINLINE typename Op::pairs make_pairs(const Sums& total) const {
    return {op_, length_, totals_.extent, total};
  }

  __device__ HALF16_NOINLINE typename Op::exact exact_sums() const {
    typename Op::exact exact;
#pragma unroll 1
    for (size_t i = first_; i < row_.n; i += stride_) exact.include(op_, totals_.extent, element(i));
    return exact;
  }

  __device__ HALF16_NOINLINE bool work_out_exactly(const typename Op::exact& exact, bool writes) const {
    auto stages = totals_.template make<typename Op::row>(op_, length_);
    if constexpr (has_mean<Op>) {
      if (stages.needs_exact_mean()) stages = row_from_exact_sum(op_, length_, totals_, exact.sum);
    }
    return work_out(stages, writes, stride_, [&](size_t i, const interval<quick_lane>& y) {
      return ends_of(exact.result(op_, row_.n, totals_.extent, element(i), columns_at(op_, i), rounded_outputs<Op>(y)),
                     !has_longer_stage<Op>);
    });
  }

  // The longer stage is one thread's work, so that its digits cost a usual launch next to nothing. A block lends the
  // shared memory in which it added up `exact`. A warp has only the stack.
  __device__ HALF16_ALWAYS void write_alone(const whole_block& /*group*/, const typename Op::exact& exact) const {
    constexpr int longest = whole_block::word_count_for_total<typename Op::exact> / Op::longer::numbers;
    static_assert(longest >= 170, "the manual states the limit that this length gives");
    write_in_digits(exact, whole_block::words_for_total<typename Op::exact>(), longest);
  }
  __device__ HALF16_NOINLINE void write_alone(const lane_group& /*group*/, const typename Op::exact& exact) const {
    constexpr int longest = 40;
    uint32 digits[Op::longer::numbers * longest];
    write_in_digits(exact, &digits[0], longest);
  }

  // For rank 0, of a whole row. An output that the longest numbers leave open is NaN.
  __device__ HALF16_NOINLINE void write_in_digits(const typename Op::exact& exact, uint32* digits, int longest) const {
#pragma unroll 1
    for (int length = Op::longer::first_length;; length = longer_than(length, longest)) {
      typename Op::longer sum(digits, length);
#pragma unroll 1
      for (size_t i = 0; i < row_.n; ++i) sum.include(op_, totals_.extent, element(i));
      const auto attempt = [&](bool writes) { return work_out_alone(exact, sum, length == longest, writes); };
      if (write_if_decided(row_, attempt)) return;
    }
  }

  __device__ HALF16_NOINLINE bool work_out_alone(const typename Op::exact& exact, const typename Op::longer& sum,
                                                 bool is_last_try, bool writes) const {
    return work_out(
        totals_.template make<typename Op::row>(op_, length_), writes, 1, [&](size_t i, const interval<quick_lane>& y) {
          return ends_of(exact.result_by(sum, op_, totals_.extent, element(i), rounded_outputs<Op>(y)), is_last_try);
        });
  }

  // NaN leaves an output open, unless nothing more can be tried.
  __device__ static output_ends<Op> ends_of(bits_type<R> result, bool is_last_try) {
    return {result == format_of<R>::nan && !is_last_try ? bits_type<R>{0} : result, result};
  }

  // go_on(i, y) gives the ends of an output that the second stage leaves open. Returns false if some still differ.
  template <class GoOn>
  __device__ bool work_out(const typename Op::row& stages, bool writes, unsigned stride, GoOn go_on) const {
    const auto ties = totals_.template make<typename Op::ties>(op_, length_);
#pragma unroll 1
    for (size_t i = first_; i < row_.n; i += stride) {
      const interval<quick_lane> y = second_stage_of<Op>(stages, &ties, element(i), columns_at(op_, i));
      output_ends<Op> ends = rounded_outputs<Op>(y);
      if (ends.low != ends.high) ends = go_on(i, y);
      if (ends.low != ends.high) return false;
      if (writes) row_.out[i * row_.out_step] = from_element_bits<R>(ends.low);
    }
    return true;
  }

  Op op_;
  row_length length_;
  row_totals<Op> totals_;
  row_for<Op> row_;
  unsigned first_;
  unsigned stride_;
};

}  // namespace h16::detail
