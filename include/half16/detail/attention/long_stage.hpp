// The third stage of attention, for the outputs that pairs of doubles leave open: one pass over the keys in numbers of
// 384 bits, of which an operation errs by under d = 2^-319. It decides an output, or leaves two neighbouring numbers.
//
// With weights W = e^(s - top), N = Σ W v and U = Σ W, y - m has the sign of N - m U. Every |v| and |m| is at most
// V = 2^(max_exponent + 1), and U >= 1.
//
// 1. s - top is exact, and is then cut to this length. Above -256, W is within 2^-289 of itself. Any other W is under
//    2^-369, and is taken as 0.
// 2. There are at most 2^40 keys, so the additions lose under 2^40 d V U of N, and 2^40 d U of U. With step 1 and the
//    products, N - m U is off by under 2^-277 V U. If it is at least twice that, its sign is proven.
// 3. If not, |y - m| < 2^-274 V, which is at most 2^-146. Midpoints, and 0, are at least 2^-134 apart. So only one m
//    can be that near.
#pragma once

#include "../exact/interval.hpp"
#include "../math/long_functions.hpp"
#include "attention_problem.hpp"
#include "key_scores.hpp"

namespace h16::detail {

// For each of a query's outputs, the least and the greatest number that it can still be.
struct open_columns {
  // After stage 2, which has written the outputs that it decided.
  template <class Format>
  HALF16_INLINE void start(size_t column, bool is_open) {
    ends[column] = is_open ? interval<uint16>{Format::sign | Format::infinity, Format::infinity} : interval<uint16>{};
  }

  [[nodiscard]] HALF16_INLINE bool is_open(size_t column) const { return ends[column].low != ends[column].high; }

  template <class H>
  HALF16_INLINE void close(const head_row<H>& out, size_t column, uint16 bits) {
    write_output(out[column], bits);
    ends[column] = {};
  }

  interval<uint16> ends[widest_head];
};

// What the threads of a team share. It is not on their stacks, of which a GPU's are small.
struct long_sums {
  using number = long_float<12>;
  static constexpr size_t tile_length = 256;

  number columns[widest_head];  // N
  number total;                 // U
  number weights[tile_length];
};

template <class H>
class long_stage {
  using format = format_of<H>;
  using number = long_sums::number;

 public:
  HALF16_INLINE long_stage(const attention_problem<H>& p, const query_place& at, open_columns& open, long_sums& sums)
      : p_(p), at_(at), open_(open), sums_(sums) {}

  // `top` is a key with the highest score. Teams are as in key_order.hpp.
  template <class Team>
  HALF16_INLINE void narrow_outputs(const Team& team, size_t top) {
    for (size_t c = team.rank; c < p_.value_width; c += team.size) sums_.columns[c] = {};
    if (team.rank == 0) sums_.total = {};
    for (size_t first = at_.keys.first; first < at_.keys.end; first += long_sums::tile_length) {
      const key_range tile = at_.keys.tile_at(first, long_sums::tile_length);
      weigh(tile, team.rank, team.size, top);
      team.synchronize();
      for (size_t j = 0; j < tile.size(); ++j) {
        if (sums_.weights[j].sign() == 0) continue;
        if (team.rank == 0) sums_.total.add(sums_.weights[j]);
        for (size_t c = team.rank; c < p_.value_width; c += team.size) {
          if (open_.is_open(c)) add_product(sums_.columns[c], sums_.weights[j], p_.value_row(at_, first + j)[c]);
        }
      }
      team.synchronize();
    }
    for (size_t c = team.rank; c < p_.value_width; c += team.size) {
      if (open_.is_open(c)) decide(c);
    }
    team.synchronize();
  }

 private:
  // Step 1, for one thread's share of a tile. A hidden key weighs 0.
  HALF16_OUT_OF_LINE void weigh(key_range tile, size_t first, size_t step, size_t top) {
    const key_scorer<H> scorer(p_, at_);
    long_score top_score;
    scorer.exactly(top, top_score);
    for (size_t j = first; j < tile.size(); j += step) {
      sums_.weights[j] = {};
      long_score x;
      if (!scorer.exactly(tile.first + j, x)) continue;
      x.subtract(top_score);
      if (x.sign() != 0 && x.exponent() >= 8) continue;
      sums_.weights[j] = number(x);
      exponentiate(sums_.weights[j]);
    }
  }

  HALF16_OUT_OF_LINE static void add_product(number& sum, number weight, const H& value) {
    weight.multiply(short_float::from_bits<format>(element_bits_at(&value)));
    sum.add(weight);
  }

  // Step 2: the side of m on which y lies. U < 2^(exponent + 1).
  [[nodiscard]] HALF16_OUT_OF_LINE int side_of(size_t column, const short_float& m, int if_unproven) const {
    number excess = sums_.total;  // m U - N
    excess.multiply(m);
    excess.subtract(sums_.columns[column]);
    const int least_proven = sums_.total.exponent() + 1 + (format::max_exponent + 1) - 276;
    return excess.sign() != 0 && excess.exponent() >= least_proven ? -excess.sign() : if_unproven;
  }

  HALF16_OUT_OF_LINE void decide(size_t column) {
    interval<uint16>& ends = open_.ends[column];
    ends.low =
        search_between<format>(ends.low, ends.high, [&](const short_float& m) { return side_of(column, m, -1); });
    ends.high =
        search_between<format>(ends.low, ends.high, [&](const short_float& m) { return side_of(column, m, 1); });
    if (!open_.is_open(column)) open_.close(p_.output_row(at_), column, ends.low);
  }

  const attention_problem<H>& p_;
  const query_place& at_;
  open_columns& open_;
  long_sums& sums_;
};

}  // namespace h16::detail
