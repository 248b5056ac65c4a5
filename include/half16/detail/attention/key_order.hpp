// The keys that a query sees, in order of falling exact score. They come in batches, so that any amount of memory will
// do: each batch takes a pass over all the keys, which keeps the highest of those that have not come yet.
//
// A team is threads that share memory, and has a rank, a size, synchronize() and all(), as whole_block does. All its
// threads make each call that synchronizes. Those calls are inlined, so that a GPU's barriers are in the kernel itself.
#pragma once

#include "key_scores.hpp"

namespace h16::detail {

// `high` is the double nearest the score, and `low` the one nearest the rest. Rounding is monotonic, so keys that
// differ in these are in the order of their scores. Nearly always the two are the whole score.
struct ranked_key {
  HALF16_INLINE static ranked_key none() { return {hiding_addend, 0, 0}; }

  [[nodiscard]] HALF16_INLINE bool is_none() const { return high == hiding_addend; }
  [[nodiscard]] HALF16_INLINE size_t index() const { return size_t(tag / 2); }
  [[nodiscard]] HALF16_INLINE bool is_exact() const { return tag % 2 == 0; }

  uint64 high, low;  // as bits
  uint64 tag;        // twice the key's index, plus 1 if the score has more digits
};

template <class H, class Team>
class key_order {
 public:
  // The query sees some key, and no score is NaN or +infinity. `memory` is as in exact_stage.hpp.
  HALF16_CALLS_EITHER_SIDE
  template <class Memory>
  HALF16_INLINE key_order(const attention_problem<H>& p, const query_place& at, const Team& team, Memory& memory)
      : scorer_(p, at),
        team_(team),
        keys_{at.keys.first, at.keys.end + 1},
        kept_(clamped<size_t>(keys_.size(), 2, Memory::most_ranked_keys / 2)),
        batch_(memory.take_ranked_keys(2 * kept_)) {}

  // Goes to the first batch.
  HALF16_INLINE void rewind() {
    if (!is_at_first_) read_batch_after(ranked_key::none());
    is_at_first_ = true;
  }
  HALF16_INLINE void advance() {
    read_batch_after(batch_[size() - 1]);
    is_at_first_ = false;
  }

  // A batch has this many keys, of which the last ones may be none. The key that follows them can be read too.
  [[nodiscard]] HALF16_INLINE size_t size() const { return kept_ - 1; }
  [[nodiscard]] HALF16_INLINE const ranked_key& operator[](size_t i) const { return batch_[i]; }
  [[nodiscard]] HALF16_INLINE bool is_at_last() const { return batch_[size()].is_none(); }

  // The sign of a's score less b's. None is lower than any key.
  [[nodiscard]] HALF16_INLINE int compare(const ranked_key& a, const ranked_key& b) const {
    if (a.high != b.high) return holds(wide_lane::from_bits(a.high) > wide_lane::from_bits(b.high)) ? 1 : -1;
    if (a.low != b.low) return holds(wide_lane::from_bits(a.low) > wide_lane::from_bits(b.low)) ? 1 : -1;
    return a.is_exact() && b.is_exact() ? 0 : compare_exactly(a, b);
  }

  // x starts as 0, and becomes a's score less b's. To return it would take more of a GPU's stack.
  HALF16_OUT_OF_LINE void subtract(const ranked_key& a, const ranked_key& b, long_score& x) const {
    long_score other;
    read_score(a, x);
    read_score(b, other);
    x.subtract(other);
  }

 private:
  [[nodiscard]] HALF16_OUT_OF_LINE int compare_exactly(const ranked_key& a, const ranked_key& b) const {
    long_score difference;
    subtract(a, b, difference);
    return difference.sign();
  }

  // `score` starts as 0.
  HALF16_OUT_OF_LINE void read_score(const ranked_key& key, long_score& score) const {
    if (key.is_exact()) {
      score.add(short_float::from_bits<binary64>(key.high));
      score.add(short_float::from_bits<binary64>(key.low));
    } else {
      scorer_.exactly(key.index(), score);
    }
  }

  [[nodiscard]] HALF16_OUT_OF_LINE ranked_key ranked(size_t index) const {
    long_score rest;
    if (!scorer_.exactly(index, rest)) return ranked_key::none();
    const uint64 high = bits_of(take_nearest_double(rest));
    const uint64 low = bits_of(take_nearest_double(rest));
    return {high, low, 2 * uint64{index} + uint64{rest.sign() != 0}};
  }

  // Keys with equal scores go by their indices.
  [[nodiscard]] HALF16_INLINE bool comes_before(const ranked_key& a, const ranked_key& b) const {
    const int sign = compare(a, b);
    return sign != 0 ? sign > 0 : a.tag < b.tag;
  }

  // With none, it reads the first batch. `last` is a copy, since its place is written over.
  HALF16_INLINE void read_batch_after(const ranked_key last) {
    team_.synchronize();
    size_t count = 0;
    for (size_t first = keys_.first; first < keys_.end;) {
      const key_range tile = keys_.tile_at(first, 2 * kept_ - count);
      for (size_t i = team_.rank; i < tile.size(); i += team_.size) {
        const ranked_key key = ranked(first + i);
        batch_[count + i] = last.is_none() || comes_before(last, key) ? key : ranked_key::none();
      }
      team_.synchronize();
      sort(count + tile.size());
      count = kept_;
      first = tile.end;
    }
  }

  // Batcher's bitonic network, in the form in which every exchange puts the earlier key first. So it can leave out the
  // places from `count` on, as if they held keys that come last.
  HALF16_INLINE void sort(size_t count) {
    for (size_t half = 1; half < count; half *= 2) {
      for (size_t step = half; step != 0; step /= 2) {
        for (size_t i = team_.rank; i < count; i += team_.size) {
          const size_t j = i ^ (step == half ? 2 * half - 1 : step);
          if (j < i || j >= count || !comes_before(batch_[j], batch_[i])) continue;
          const ranked_key later = batch_[i];
          batch_[i] = batch_[j];
          batch_[j] = later;
        }
        team_.synchronize();
      }
    }
  }

  key_scorer<H> scorer_;
  Team team_;
  key_range keys_;  // One more than the query's. That one is hidden, and marks the end.
  size_t kept_;
  ranked_key* batch_;  // It has room for as many again.
  bool is_at_first_ = false;
};

}  // namespace h16::detail
