// The CPU's quicker ways through the steps of softmax and log_softmax.
#pragma once

#include <utility>

#include "../softmax_operation.hpp"
#include "pair_summing.hpp"
#include "rough_exponentials.hpp"
#include "row_group.hpp"

namespace h16::detail {

template <class T, class R, bool IsLog>
struct cpu_steps<softmax_operation<T, R, IsLog>> : plain_cpu_steps<softmax_operation<T, R, IsLog>> {
  using Op = softmax_operation<T, R, IsLog>;

  template <class Executor>
  HALF16_HOST_FUNCTION static void gather(Executor on, row_group<Op>& group) {
    if constexpr (gives_floats<Op>) {
      group.gather(on);
    } else {
      gather_roughly(on, group);
    }
  }

  // Until then, the facts have the sum of the rough terms in place of T.
  HALF16_HOST_FUNCTION static void prepare_second_stage(const row_group<Op>& group, row_facts<Op>& facts) {
    facts.sums.terms = rough_exponentials(group.op.scale).finish(facts.extent, facts.sums.terms);
    facts.prepare(group.op, group.length.with_terms_within(rough_exponentials::error), rough_fact::sums);
  }

  // Works out again the terms that row r would have saved for some columns. `terms` has room for whole blocks.
  HALF16_PER_FLAGS HALF16_NOINLINE static void find_terms(const row_group<Op>& group, size_t r, size_t first,
                                                          size_t count, float* terms) {
    const row_facts<Op>& facts = group.facts[r];
    const matrix_view<const T> part = group.in.block(r, first, 1, count);
    sums_of<Op> unused;
    if (facts.rough == rough_fact::sums) {
      group.template find_sums<rough_exponentials>(serial, rough_exponentials(group.op.scale), part, &facts.extent,
                                                   &unused, {terms, 1, count});
    } else {
      group.template find_sums<sum_loop>(serial, group.op, part, &facts.extent, &unused, {terms, 1, count});
    }
  }

  // The stage in pairs for row r, whose element `hard` needs it.
  HALF16_HOST_FUNCTION static typename Op::pairs pairs_of(const row_group<Op>& group, size_t r, const T* hard,
                                                          bool is_rough) {
    const typename Op::extent& extent = group.facts[r].extent;
    const auto sums =
        run_on<pair_sum_loop>(group.set, group.in.row(r), group.in.cols(), extent.top(group.op.scale.is_negative()),
                              group.op.scale.value, hard, is_rough);
    typename Op::pairs pairs(group.op, group.length, extent, sums);
    if (is_rough) pairs.allow_for(rough_pair_exponential_error);
    return pairs;
  }

  // For `exact` and for `longer`.
  template <class Sum>
  HALF16_HOST_FUNCTION static void include_row(Sum& exact, const Op& op, const typename Op::extent& extent, const T* x,
                                               size_t n) {
    // Equal elements are counted in a small table, since each term takes microseconds.
    struct tally {
      bits_type<T> bits;
      int64 count;
    } tallies[256]{};
    const auto take = [&](const tally& equal) {
      if (equal.count != 0) exact.include(op, extent, from_element_bits<T>(equal.bits), equal.count);
    };
    for (size_t i = 0; i < n;) {
      const auto bits = element_bits_at(x + i);
      const size_t first = i;
      while (i < n && element_bits_at(x + i) == bits) ++i;
      tally& entry = tallies[uint8(bits ^ bits >> 8 ^ bits >> 16)];
      if (entry.bits != bits) take(std::exchange(entry, {bits, 0}));
      entry.count += int64(i - first);
    }
    for (const tally& entry : tallies) take(entry);
  }

 private:
  // For outputs of 16 bits, the sums are first found in float.
  template <class Executor>
  HALF16_HOST_FUNCTION static void gather_roughly(Executor on, row_group<Op>& group) {
    const rough_exponentials rough(group.op.scale);
    if (group.set == isa::scalar || !rough.suits_scale() || !is_under(group.length.sum_error, -27)) {
      return group.gather(on);
    }

    typename Op::extent extents[row_group<Op>::most_rows];
    sums_of<Op> sums[row_group<Op>::most_rows];
    group.find_extents(on, group.in, &extents[0]);
    group.template find_sums<rough_exponentials>(on, rough, group.in, &extents[0], &sums[0], group.saved);
    for (size_t r = 0; r < group.in.rows(); ++r) {
      row_facts<Op>& facts = group.facts[r];
      facts.extent = extents[r];
      facts.sums = sums[r];
      facts.rough = rough_fact::sums;
      if constexpr (IsLog) {
        // log_softmax subtracts 1 from a T that has no other sum beside it, so that must not be near 1.
        facts.sums.terms = rough.finish(extents[r], sums[r].terms);
        if (holds(wide_lane(facts.sums.terms) > 1.75F)) {
          facts.prepare(group.op, group.length.with_terms_within(rough_exponentials::error), rough_fact::sums);
          continue;
        }
      } else if (bits_of(sums[r].terms) != 0) {
        new (&facts.row) typename Op::row(sums[r].terms);
        facts.has_second_stage = false;
        continue;
      }
      if (extents[r].is_nan()) {
        facts.prepare(group.op, group.length);
      } else {
        group.refine(on, r, facts, group.saved.empty() ? group.saved : group.saved.block(r, 0, 1, group.in.cols()));
      }
    }
  }
};

}  // namespace h16::detail
