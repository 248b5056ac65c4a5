// The last stage of attention, for an output that lies on or beside one midpoint m, which may be 0. y - m has the sign
// of F = Σ c e^s, with a term for each group of keys that have equal scores, and c = Σ (v - m) over that group.
//
// Scores are rational, so by Lindemann and Weierstrass F is 0 just if every c is 0. The keys come in the order of their
// exact scores, and each c is exact. So a tie is found to be one with no rounding at all. Otherwise the groups that do
// not cancel go to a falling_sum, whose length doubles until it proves a sign, as in Ziv's strategy.
//
// Only memory limits that length. An output that the longest numbers leave open is NaN. A `Memory` has
//
//   take_ranked_keys(count)   room for up to most_ranked_keys, which the team shares;
//   take(bytes)               likewise for up to most_bytes, in place of what it last gave. It synchronizes;
//   longest                   the greatest length, in digits of 32 bits.
#pragma once

#include "falling_sum.hpp"
#include "key_order.hpp"
#include "long_stage.hpp"

namespace h16::detail {

#if defined(HALF16_ATTENTION_STAGE_PROBE)
void on_attention_stage(int stage);  // A test defines it, to count the queries that reach a stage on a CPU.
#else
HALF16_INLINE void on_attention_stage(int /*stage*/) {}
#endif

// Teams are as in key_order.hpp. Each column is one thread's.
template <class H, class Team, class Memory>
class exact_stage {
  using format = format_of<H>;

 public:
  // The query sees some key, no score is NaN or +infinity, and the open columns' values are finite.
  HALF16_INLINE exact_stage(const attention_problem<H>& p, const query_place& at, open_columns& open, const Team& team,
                            Memory& memory)
      : p_(p), at_(at), open_(open), team_(team), memory_(memory), order_(p, at, team, memory) {}

  // Runs stage 3, and then this one.
  HALF16_CALLS_EITHER_SIDE
  HALF16_INLINE void write_outputs() {
    on_attention_stage(3);
    order_.rewind();
    long_sums& sums = *static_cast<long_sums*>(memory_.take(sizeof(long_sums)));
    long_stage<H>(p_, at_, open_, sums).narrow_outputs(team_, order_[0].index());
    if (next_open_column(0) == p_.value_width) return;
    on_attention_stage(4);
    for (int length = first_length;; length = longer_than(length, longest)) {
      const size_t most_columns = Memory::most_bytes / bytes_of_column(length);
      for (size_t first = next_open_column(0); first < p_.value_width;) {
        const size_t count = clamped<size_t>(p_.value_width - first, 1, most_columns);
        try_columns(first, count, length);
        first = next_open_column(first + count);
      }
      if (next_open_column(0) == p_.value_width) return;
    }
  }

 private:
  // |v - m| < 2^(max_exponent + 2), for at most 2^40 keys.
  using sum_of_groups = falling_sum<format::max_exponent + 42>;
  using coefficient = long_float<14>;  // It holds any c, which is a multiple of 2^-134 under 2^170.

  struct column {
    exact_sum<format, 1> values;  // of the current group
    ranked_key latest;            // of the last group that did not cancel
    sum_of_groups sum;
  };

  static constexpr size_t bytes_of_digit = sum_of_groups::numbers * sizeof(uint32);
  static constexpr int first_length = 32;
  static constexpr int longest = Memory::longest;
  static_assert(first_length <= longest && longest <= greatest_length);
  static_assert(sizeof(long_sums) <= Memory::most_bytes &&
                sizeof(column) + longest * bytes_of_digit <= Memory::most_bytes);

  HALF16_INLINE static size_t bytes_of_column(int length) { return sizeof(column) + size_t(length) * bytes_of_digit; }

  [[nodiscard]] HALF16_FUNCTION size_t next_open_column(size_t from) const {
    while (from < p_.value_width && !open_.is_open(from)) ++from;
    return from;
  }

  // Goes through the keys for the open ones among these columns, and writes the outputs that this length decides.
  HALF16_CALLS_EITHER_SIDE
  HALF16_INLINE void try_columns(size_t first, size_t count, int length) {
    auto* const columns = static_cast<column*>(memory_.take(count * bytes_of_column(length)));
    auto* const digits = reinterpret_cast<uint32*>(columns + count);
    for (size_t i = team_.rank; i < count; i += team_.size) {
      columns[i] = {{}, {}, sum_of_groups(digits + i * sum_of_groups::numbers * size_t(length), length)};
      if (!open_.is_open(first + i)) columns[i].sum.end();
    }
    int64 group_size = 0;
    for (order_.rewind();; order_.advance()) {
      if (team_.all(!add_batch(first, count, columns, group_size)) || order_.is_at_last()) break;
    }
    for (size_t i = team_.rank; i < count; i += team_.size) {
      if (open_.is_open(first + i)) decide(first + i, columns[i].sum, length == longest);
    }
    team_.synchronize();
  }

  // Returns whether any of this thread's columns needs more keys. A group may go on from one batch to the next.
  HALF16_OUT_OF_LINE bool add_batch(size_t first, size_t count, column* columns, int64& group_size) const {
    bool needs_keys = team_.rank < count;
    for (size_t j = 0; needs_keys && j < order_.size() && !order_[j].is_none(); ++j) {
      const head_row<const H> values = p_.value_row(at_, order_[j].index());
      const bool ends_group = order_.compare(order_[j], order_[j + 1]) != 0;
      ++group_size;
      needs_keys = false;
      for (size_t i = team_.rank; i < count; i += team_.size) {
        if (!columns[i].sum.needs_terms()) continue;
        needs_keys = true;
        columns[i].values.add_term(copy_of_element(&values[first + i]));
        if (ends_group) add_group(columns[i], open_.ends[first + i], order_[j], group_size);
      }
      if (ends_group) group_size = 0;
    }
    return needs_keys;
  }

  HALF16_INLINE void add_group(column& to, interval<uint16> ends, const ranked_key& key, int64 size) const {
    const coefficient c = coefficient_of(to.values, ends, size);
    to.values = {};
    if (c.sign() == 0) return;
    if (!to.sum.is_empty()) descend(to, key);
    if (to.sum.needs_terms()) to.sum.add(c);
    to.latest = key;
  }

  // m is half the sum of the ends.
  HALF16_OUT_OF_LINE static coefficient coefficient_of(const exact_sum<format, 1>& values, interval<uint16> ends,
                                                       int64 size) {
    auto c = coefficient::from_bits<format>(ends.low);
    c.add(short_float::from_bits<format>(ends.high));
    c.multiply(short_float(-size, -1));
    c.add(values.template as<coefficient>());
    return c;
  }

  HALF16_OUT_OF_LINE void descend(column& to, const ranked_key& key) const {
    long_score gap;
    order_.subtract(to.latest, key, gap);
    to.sum.descend(gap);
  }

  HALF16_OUT_OF_LINE void decide(size_t index, sum_of_groups& sum, bool is_last_try) {
    sum.end();
    if (sum.has_sign()) {
      const interval<uint16> ends = open_.ends[index];
      const auto side = [&](const short_float& /*m*/) { return sum.sign(); };
      open_.close(p_.output_row(at_), index, search_between<format>(ends.low, ends.high, side));
    } else if (is_last_try) {
      open_.close(p_.output_row(at_), index, format::nan);
    }
  }

  const attention_problem<H>& p_;
  const query_place& at_;
  open_columns& open_;
  Team team_;
  Memory& memory_;
  key_order<H, Team> order_;
};

}  // namespace h16::detail
