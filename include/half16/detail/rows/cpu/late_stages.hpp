// What follows for the outputs of a row that the first stage leaves open.
#pragma once

#include <optional>

#include "row_group.hpp"

namespace h16::detail {

#if defined(HALF16_ROW_STAGE_PROBE)
bool on_row_stage(int stage);  // A test defines it, to count the outputs of a stage, or to leave out the last.
#else
HALF16_HOST_INLINE constexpr bool on_row_stage(int /*stage*/) { return true; }
#endif

// Elements of a row, with their columns and outputs.
template <class T, class Columns>
struct row_place {
  const T* x;
  Columns at;  // a pointer for each
  T* out;
};

// Rounds F::size doubles. Rounding them to odd at 13 bits makes them floats, or far too small to matter.
template <class F, class T, class D>
HALF16_HOST_INLINE void round_doubles(T* to, const D& y) {
  if constexpr (F::size == 1) {
    const uint16 bits = narrow<format_of<T>, binary64>(bits_of(y));
    std::memcpy(static_cast<void*>(to), &bits, sizeof bits);
  } else {
    constexpr uint64 dropped = (uint64{1} << 40) - 1;
    const D odd = (y | add_bits(y & D::from_bits(dropped), D::from_bits(dropped))) & D::from_bits(~dropped);
    nearest_floats<F>(odd).store(to);
  }
}

// It reads the whole row again if it must, so no output may have landed on that.
template <class Op>
class late_stages {
  using T = typename Op::number;

 public:
  using place_type =
      row_place<T, decltype(std::declval<Op>().columns.map(std::declval<const T* (*)(column_array<T>)>()))>;

  HALF16_HOST_INLINE late_stages(const row_group<Op>& group, size_t r)
      : group_(group), r_(r), facts_(&group.facts[r]) {}

  [[nodiscard]] HALF16_HOST_INLINE bool has_met_ties() const { return ties_.has_value(); }

  // For F::size outputs, of which only `count` may be needed.
  template <class F>
  HALF16_HOST_INLINE void second_stage(const place_type& place, size_t count) {
    on_row_stage(2);
    using D = decltype(load_as_doubles<F>(place.x));
    const D x = load_as_doubles<F>(place.x);
    const auto at = place.at.map([](const T* entries) HALF16_ALWAYS { return load_as_doubles<F>(entries); });
    interval<D> y = facts_->row.second_stage(x, at);
    if (ties_) y = ties_->narrow(y, x, at);
    if (!has_columns<Op> && exact_) {
      // Equal elements have equal results, so a run of hard ones takes the last stage once.
      const auto is_known = x == last_element_;
      y = {D::select(is_known, last_result_, y.low), D::select(is_known, last_result_, y.high)};
    }
    numbers<T, F::size> high;
    round_doubles<F>(place.out, y.low);
    round_doubles<F>(&high.items[0], y.high);
    if (HALF16_UNLIKELY(std::memcmp(place.out, &high, F::size * sizeof(T)) != 0)) {
      go_on(place, &high[0], (std::min)(count, size_t{F::size}));
    }
  }

 private:
  HALF16_PER_FLAGS HALF16_NOINLINE void go_on(place_type place, const T* high, size_t count) {
    // Each thing that is learnt of the row gives the outputs after it another try.
    bool has_learnt = false;
    for (size_t i = 0; i < count; ++i) {
      const interval<uint16> ends{bits_at(place.out + i), bits_at(high + i)};
      if (ends.low == ends.high) continue;
      const place_type one{place.x + i, place.at.map([=](const T* entries) { return entries + i; }), place.out + i};
      if (has_learnt || !ties_) {
        if (!ties_) look_closer();
        second_stage<wide_lane>(one, 1);
      } else if (on_row_stage(3)) {
        const T x = number_at(one.x);
        const uint16 bits = (exact_ ? *exact_ : gather_exactly())
                                .result(group_.op, group_.in.cols(), facts_->extent, x,
                                        one.at.map([](const T* entry) { return number_at(entry); }), ends);
        std::memcpy(static_cast<void*>(one.out), &bits, sizeof bits);
        last_element_ = double(x);
        last_result_ = double(T::from_bits(bits));
      }
      has_learnt = true;
    }
  }

  HALF16_HOST_INLINE static T number_at(const T* element) { return T::from_bits(bits_at(element)); }

  HALF16_HOST_FUNCTION void look_closer() {
    if (facts_->rough != rough_fact::none) {
      group_.refine(serial, r_, refined_.emplace(*facts_));
      facts_ = &*refined_;
    }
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
  std::optional<typename Op::exact> exact_;
  double last_element_ = 0;
  double last_result_ = 0;
};

}  // namespace h16::detail
