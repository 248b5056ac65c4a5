// What follows for the outputs of a row that the first try leaves open.
#pragma once

#include <optional>

#include "growing_stage.hpp"
#include "known_answers.hpp"
#include "row_group.hpp"
#include "writing_ends.hpp"

namespace h16::detail {

#if defined(HALF16_ROW_STAGE_PROBE)
bool on_row_stage(int stage);  // A test defines it, to count the entries to a stage, or to leave it out.
#else
HALF16_HOST_INLINE constexpr bool on_row_stage(int /*stage*/) { return true; }
#endif

// Elements of a row, with their columns and outputs.
template <class Op>
struct row_place {
  using W = typename Op::column;

  const typename Op::number* x;
  decltype(std::declval<Op>().columns.map(std::declval<const W* (*)(column_array<W>)>())) at;  // a pointer for each
  typename Op::output* out;
};

// It reads the whole row again if it must, so no output may have landed on that.
template <class Op>
class HALF16_PER_FLAGS late_stages {
  using T = typename Op::number;
  using R = typename Op::output;
  static constexpr bool has_ties = !is_same<typename Op::ties, no_ties>;

 public:
  HALF16_HOST_INLINE late_stages(const row_group<Op>& group, size_t r)
      : group_(group), r_(r), facts_(&group.facts[r]) {}

  // It must come before the second stage.
  HALF16_HOST_INLINE void prepare() {
    if (!facts_->has_second_stage) prepare_second_stage();
  }

  // The stage in pairs takes one register at a time.
  [[nodiscard]] HALF16_HOST_INLINE bool takes_two_registers() const { return !pairs_; }

  // Whether put_answers_in may be called.
  [[nodiscard]] HALF16_HOST_INLINE bool has_answers() const {
    if constexpr (has_ties) {
      if (ties_ && ties_->can_tell_sides()) return true;
    }
    return known_.has_value();
  }

  // Closes the first try's intervals for the last hard element that was decided, and in log_softmax for those whose
  // outputs are as near their midpoints. If there was none, it closes them for ties.
  template <class F>
  [[nodiscard]] HALF16_HOST_INLINE interval<F> put_answers_in(const interval<F>& y, const row_place<Op>& place) const {
    if constexpr (has_ties) {
      return with_ties_closed<format_of<R>>(y, [&](const F& boundary) HALF16_ALWAYS {
        if constexpr (has_pair_stage<Op>) {  // It is log_softmax.
          if (known_) return known_->steps_if_shifted(boundary, F::load(place.x), F::from_bits(group_.op.scale.bits));
        }
        return steps_to<F>(
            ties_->sides_of(as_doubles(boundary), load_as_doubles<F>(place.x), columns_as_doubles<F>(place)));
      });
    } else {
      return known_ ? known_->put_in(y, F::load(place.x)) : y;
    }
  }

  // For F::size outputs, of which only `count` may be needed. If they lead it to learn more of the row, it returns
  // false, and they need another try.
  template <class F>
  [[nodiscard]] HALF16_HOST_INLINE bool second_stage(const row_place<Op>& place, size_t count) {
    if (!on_row_stage(2)) return true;
    using D = decltype(load_as_doubles<F>(place.x));
    const D x = load_as_doubles<F>(place.x);
    const auto at = columns_as_doubles<F>(place);
    interval<D> y = facts_->row.second_stage(x, at);
    if (ties_) y = ties_->narrow(y, x, at);
    if (!has_columns<Op> && known_) y = known_->put_in(y, x);
    if (!HALF16_UNLIKELY(is_open<F>(place.out, y))) return true;
    if constexpr (has_pair_stage<Op> && F::size == F::target::width) {
      if (pairs_) {
        y = pairs_->narrow(y, x);
        if (!is_open<F>(place.out, y)) return true;
      }
    }
    numbers<R, F::size> high;
    round_doubles<F>(&high.items[0], y.high);
    return go_on(place, &high[0], (std::min)(count, size_t{F::size}));
  }

  // One output.
  HALF16_HOST_INLINE void decide(const row_place<Op>& place) {
    while (!second_stage<wide_lane>(place, 1)) {
    }
  }

 private:
  template <class F>
  HALF16_HOST_INLINE static auto columns_as_doubles(const row_place<Op>& place) {
    return place.at.map([](const auto* entries) HALF16_ALWAYS { return load_as_doubles<F>(entries); });
  }

  // Writes the low ends.
  template <class F, class D>
  HALF16_HOST_INLINE static bool is_open(R* out, const interval<D>& y) {
    if constexpr (F::size == 1) {
      round_doubles<F>(out, y.low);
      return element_bits_at(out) != narrow<format_of<R>, binary64>(bits_of(y.high));
    } else {
      return write_doubles<F>(out, y) != 0;
    }
  }

  HALF16_PER_FLAGS HALF16_NOINLINE bool go_on(row_place<Op> place, const R* high, size_t count) {
    for (size_t i = 0; i < count; ++i) {
      const output_ends<Op> ends{element_bits_at(place.out + i), element_bits_at(high + i)};
      if (ends.low == ends.high) continue;
      const row_place<Op> one{place.x + i, place.at.map([=](auto entries) { return entries + i; }), place.out + i};
      const wide_lane midpoint = (load_as_doubles<wide_lane>(one.out) + load_as_doubles<wide_lane>(high + i)) * 0.5F;
      const bool has_learnt = learn_more(one.x);
      if (has_learnt) {
        decide(one);
      } else if (on_row_stage(4)) {
        const auto bits = in_long_numbers(one, ends);
        std::memcpy(static_cast<void*>(one.out), &bits, sizeof bits);
      }
      // Ties are usually of many elements, so knowing one would not pay.
      if (pairs_ || !has_ties) {
        known_ = {value_of(load_as_doubles<wide_lane>(one.x)), value_of(load_as_doubles<wide_lane>(one.out)),
                  value_of(midpoint)};
      }
      if (has_learnt) return false;
    }
    return true;
  }

  // The fourth stage, and the fifth if that has no proof.
  HALF16_HOST_FUNCTION bits_type<R> in_long_numbers(const row_place<Op>& one, output_ends<Op> ends) {
    const typename Op::exact& exact = exact_ ? *exact_ : gather_exactly();
    const T x = copy_of_element(one.x);
    const auto bits = exact.result(group_.op, group_.in.cols(), facts_->extent, x,
                                   one.at.map([](auto entry) { return copy_of_element(entry); }), ends);
    if constexpr (has_longer_stage<Op>) {
      if (bits == format_of<R>::nan && on_row_stage(5)) {
        return longer_.result(exact, group_.op, facts_->extent, group_.in.row(r_), group_.in.cols(), x, ends);
      }
    }
    return bits;
  }

  // Returns false if only the stages in long numbers are left.
  HALF16_HOST_FUNCTION bool learn_more([[maybe_unused]] const T* hard) {
    if (!ties_) {
      look_closer();
      return true;
    }
    if constexpr (has_pair_stage<Op>) {
      if ((!pairs_ || are_pairs_rough_) && on_row_stage(3)) {
        are_pairs_rough_ = !pairs_ && group_.set != isa::scalar;
        pairs_ = cpu_steps<Op>::pairs_of(group_, r_, hard, are_pairs_rough_);
        return true;
      }
    }
    return false;
  }

  // The group's facts are shared among threads, so what is learnt here goes to a copy.
  HALF16_HOST_FUNCTION row_facts<Op>& own_facts() {
    if (!refined_) facts_ = &refined_.emplace(*facts_);
    return *refined_;
  }

  HALF16_PER_FLAGS HALF16_NOINLINE void prepare_second_stage() {
    cpu_steps<Op>::prepare_second_stage(group_, own_facts());
  }

  HALF16_HOST_FUNCTION void look_closer() {
    row_facts<Op>& facts = own_facts();
    if (facts.rough != rough_fact::none) group_.refine(serial, r_, facts);
    cpu_steps<Op>::tighten(group_, r_, facts);
    ties_.emplace(group_.op, group_.length, facts_->extent, facts_->sums);
  }

  HALF16_HOST_FUNCTION const typename Op::exact& gather_exactly() {
    auto& exact = exact_.emplace();
    cpu_steps<Op>::include_row(exact, group_.op, facts_->extent, group_.in.row(r_), group_.in.cols());
    return exact;
  }

  const row_group<Op>& group_;
  size_t r_;
  const row_facts<Op>* facts_;
  std::optional<row_facts<Op>> refined_;
  std::optional<typename Op::ties> ties_;
  std::optional<typename Op::pairs> pairs_;
  bool are_pairs_rough_ = false;
  std::optional<typename Op::exact> exact_;
  conditional<has_longer_stage<Op>, growing_stage<Op>, no_longer_stage> longer_;
  std::optional<known_result> known_;
};

}  // namespace h16::detail
