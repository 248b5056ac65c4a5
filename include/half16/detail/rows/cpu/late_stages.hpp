// What follows for the outputs of a row that the first stage leaves open.
#pragma once

#include <optional>
#include <utility>

#include "../../sum/cpu/total.hpp"
#include "row_group.hpp"

namespace h16::detail {

// Elements of a row, with their columns and outputs.
template <class T>
struct row_place {
  const T* x;
  column<const T*> at;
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
  HALF16_HOST_INLINE late_stages(const row_group<Op>& group, size_t r)
      : group_(group), r_(r), facts_(&group.facts[r]) {}

  [[nodiscard]] HALF16_HOST_INLINE bool has_met_ties() const { return ties_.has_value(); }

  // For F::size outputs, of which only `count` may be needed.
  template <class F>
  HALF16_HOST_INLINE void settle(const row_place<T>& place, size_t count) {
    on_row_stage(2);
    using D = decltype(load_widened<F>(place.x));
    const D x = load_widened<F>(place.x);
    column<D> at;
    if constexpr (Op::is_norm) at.weight = load_widened<F>(place.at.weight);
    if constexpr (Op::has_bias) at.bias = load_widened<F>(place.at.bias);
    bracket<D> y = facts_->row.second_stage(x, at);
    if (ties_) y = ties_->narrow(y, x, at);
    if (!Op::is_norm && exact_) {
      // Equal elements have equal results, so a run of hard ones takes the last stage once.
      const auto is_known = x == last_settled_;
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
  HALF16_PER_FLAGS HALF16_NOINLINE void go_on(row_place<T> place, const T* high, size_t count) {
    // Each thing that is learnt of the row gives the outputs after it another try.
    bool has_learnt = false;
    for (size_t i = 0; i < count; ++i) {
      const bracket<uint16> ends{bits_at(place.out + i), bits_at(high + i)};
      if (ends.low == ends.high) continue;
      const row_place<T> one{place.x + i, {place.at.weight + i, place.at.bias + i}, place.out + i};
      if (has_learnt || !ties_) {
        if (!ties_) look_closer();
        settle<wide_lane>(one, 1);
      } else if (on_row_stage(3)) {
        const T x = number_at(one.x);
        const uint16 bits = (exact_ ? *exact_ : gather_exactly())
                                .result(group_.op, group_.in.cols(), facts_->extent, x,
                                        {number_at(one.at.weight), number_at(one.at.bias)}, ends);
        std::memcpy(static_cast<void*>(one.out), &bits, sizeof bits);
        last_settled_ = double(x);
        last_result_ = double(T::from_bits(bits));
      }
      has_learnt = true;
    }
  }

  HALF16_HOST_INLINE static T number_at(const T* element) { return T::from_bits(bits_at(element)); }

  HALF16_HOST_FUNCTION void look_closer() {
    if (facts_->is_rough) {
      group_.refine(serial, r_, refined_.emplace(*facts_), {});
      facts_ = &*refined_;
    }
    ties_.emplace(group_.op, group_.length, facts_->extent, facts_->sums);
  }

  HALF16_HOST_FUNCTION const typename Op::exact& gather_exactly() {
    auto& exact = exact_.emplace();
    const T* const x = group_.in.row(r_);
    const size_t n = group_.in.cols();
    if constexpr (Op::is_norm) {
      if constexpr (Op::has_bias) exact.sum = total_of(serial, n, x);
      exact.squares = total_of(serial, n, x, x);
    } else {
      // Equal elements are counted in a small table, since each term takes microseconds.
      struct tally {
        uint16 bits;
        int64 count;
      } tallies[256]{};
      const auto take = [&](const tally& equal) {
        if (equal.count != 0) exact.include(group_.op, facts_->extent, T::from_bits(equal.bits), equal.count);
      };
      for (size_t i = 0; i < n;) {
        const uint16 bits = bits_at(x + i);
        const size_t first = i;
        while (i < n && bits_at(x + i) == bits) ++i;
        tally& entry = tallies[uint8(bits ^ bits >> 8)];
        if (entry.bits != bits) take(std::exchange(entry, {bits, 0}));
        entry.count += int64(i - first);
      }
      for (const tally& entry : tallies) take(entry);
    }
    return exact;
  }

  const row_group<Op>& group_;
  size_t r_;
  const row_facts<Op>* facts_;
  std::optional<row_facts<Op>> refined_;
  std::optional<typename Op::ties> ties_;
  std::optional<typename Op::exact> exact_;
  double last_settled_ = 0;
  double last_result_ = 0;
};

}  // namespace h16::detail
