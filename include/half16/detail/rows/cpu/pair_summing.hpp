// The pass that sums a row of softmax again, for the stage in pairs.
//
// A row comes here for the sake of one hard element, which may fill most of it. So its copies are counted, as the tops
// are, and not worked out. Masks are left out, and SIMD packs the other elements together.
#pragma once

#include "../softmax_pairs.hpp"
#include "row_gathering.hpp"

namespace h16::detail {

// For each set of eight lanes, how many it has, and their indices in four bits each.
struct lane_sets {
  HALF16_HOST_INLINE constexpr lane_sets() {
    for (uint32 set = 1; set < 256; ++set) {
      const auto last = uint32(top_bit(set));
      const uint32 others = set - (1U << last);
      indices[set] = indices[others] | last << 4 * counts[others];
      counts[set] = uint8(counts[others] + 1);
    }
  }

  uint32 indices[256]{};
  uint8 counts[256]{};
};

struct pair_sum_loop {
  // If `is_rough`, which only SIMD allows, the terms are those of rough_exp_of_pair.
  template <class F, class T>
  HALF16_HOST_INLINE static pair_sums_of_terms run(const T* x, size_t n, double top, double scale, const T* hard,
                                                   [[maybe_unused]] bool is_rough) {
    const wide_lane hard_element = load_as_doubles<wide_lane>(hard);
    const auto term_of = [=](const wide_lane& element) { return exp_of_pair(minus_t_as_pair(element, top, scale)); };
    tally found;
    if constexpr (F::size == 1) {
      double_pair<wide_lane> sum;
      for (size_t i = 0; i < n; ++i) {
        const wide_lane element = load_as_doubles<F>(x + i);
        if (holds(element == top)) {
          ++found.tops;
        } else if (holds(element == hard_element)) {
          ++found.copies;
        } else if (holds(element > -wide_lane::infinity())) {
          sum = sum + term_of(element);
        }
      }
      found.others = from_lane(sum);
    } else {
      found = tally_in_lanes<F>(x, n, top, scale, value_of(hard_element), is_rough);
    }
    // The product errs no more than one addition.
    const auto of_copies = term_of(hard_element) * wide_lane(double(found.copies));
    return {from_lane(of_copies + pair_in_lanes<wide_lane>(found.others)), double(found.tops)};
  }

 private:
  struct tally {
    int64 tops = 0;
    int64 copies = 0;            // of the hard element, unless that is a top
    double_pair<double> others;  // the sum of their terms
  };

  static constexpr size_t run_length = 1024;
  static constexpr lane_sets sets{};

  template <class F, class T>
  HALF16_HOST_INLINE static tally tally_in_lanes(const T* x, size_t n, double top, double scale, double hard,
                                                 bool is_rough) {
    using Two = floats<typename F::target, 0, 1>;
    const F float_top(nearest_float(top));
    const F float_hard(nearest_float(hard));
    last_block<T, F::size> padded_end(n, format_of<T>::sign | format_of<T>::infinity);
    const T* const last = padded_end.of(x);
    tally found;
    double_pair<doubles_for<Two>> sum;
    for (size_t i = 0; i < n;) {
      alignas(cache_line) uint32 others[run_length + Two::size];
      uint32* end = &others[0];
      for (const size_t stop = (std::min)(n, i + run_length); i < stop; i += F::size) {
        const F block = F::load(i + F::size <= n ? x + i : last);
        const uint64 tops = (block == float_top).lane_bits();
        const uint64 copies = (block == float_hard).lane_bits() & ~tops;
        found.tops += count_of<F>(tops);
        found.copies += count_of<F>(copies);
        end = pack(block, (block > -F::infinity()).lane_bits() & ~(tops | copies), end);
      }
      (-Two::infinity()).store(end);
      for (const uint32* next = &others[0]; next < end; next += Two::size) {
        const auto minus_t = minus_t_as_pair(as_doubles(Two::load(next)), top, scale);
        sum = sum + (is_rough ? rough_exp_of_pair(minus_t) : exp_of_pair(minus_t));
      }
    }
    found.others = total_of_lanes(sum);
    return found;
  }

  template <class F>
  HALF16_HOST_INLINE static int count_of(uint64 lanes) {
    int count = 0;
    HALF16_UNROLL
    for (int first = 0; first < F::size; first += 8) count += sets.counts[uint8(lanes >> first)];
    return count;
  }

  // Appends the lanes whose bits are set in `kept`, and returns the new end. It writes up to a register beyond that.
  template <class F>
  HALF16_HOST_INLINE static uint32* pack(const F& block, uint64 kept, uint32* end) {
    using One = floats<typename F::target, 0>;
    constexpr int step = One::size < 8 ? One::size : 8;
    static constexpr uint32 shifts[16]{0, 4, 8, 12, 16, 20, 24, 28};
    uint32 lanes[F::size + 4]{};  // one_of_eight reads eight, even where a register has four.
    block.store(&lanes[0]);
    HALF16_UNROLL
    for (int first = 0; first < F::size; first += step) {
      const uint64 set = kept >> first & ((1U << step) - 1);
      // A register of sixteen takes two steps, and the fourth bit of an index picks its upper half.
      const uint32 upper = first % One::size == 0 ? 0 : 0x88888888;
      const One indices = One::from_bits(sets.indices[set] | upper).shifted_right(One::load(&shifts[0]));
      One packed;
      F::target::one_of_eight(packed.part[0], &lanes[first - first % One::size], indices.part[0]);
      packed.store(end);
      end += sets.counts[set];
    }
    return end;
  }
};

}  // namespace h16::detail
