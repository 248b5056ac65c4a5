// h16::row_sum, row_mean, row_max and row_argmax.
#pragma once

#include <cstring>

#include "total.hpp"
#include "../statistic_calls.hpp"
#include "../../executor/cpu/spread_rows.hpp"

namespace h16 {
namespace detail {

// The peak of the elements of a row from `first` to `end`.
template <statistic Kind>
struct peak_loop {
  template <class F, class T>
  HALF16_HOST_INLINE static peak<format_of<T>> run(const T* row, size_t first, size_t end) {
    using Peak = peak<format_of<T>>;
    if constexpr (Kind == statistic::max) {
      return Peak::of(greatest_key<F>(row + first, end - first));
    } else {
      Peak best{};
      for (size_t i = first; i < end; i += longest_run) {
        best.add(Peak::at(greatest_key<F>(row + i, clamped<size_t>(end - i, 1, longest_run)), i));
      }
      if (first == end) return best;
      return Peak::at(best.key(), skip_below<F>(best.key(), row, best.index(), end)).located_in(row);
    }
  }

 private:
  // Only the run that holds the peak is read twice.
  static constexpr size_t longest_run = 1024;

  template <class Packed, class T>
  HALF16_HOST_INLINE static void load_keys(Packed& keys, const T* from) {
    std::memcpy(&keys, from, sizeof keys);
    make_keys<format_of<T>>(keys);
  }

  template <class F, class T>
  HALF16_HOST_INLINE static int greatest_key(const T* in, size_t n) {
    if constexpr (F::size > 1) {
      using Target = typename F::target;
      constexpr size_t step = 2 * Target::width;
      if (n >= step) {
        // The last register's worth may overlap the one before it.
        typename Target::packed_halves best{};
        load_keys(best, in + n - step);
        for (size_t i = 0; i + step < n; i += step) {
          prefetch<1>(in + i, reduce_loop::lead);
          typename Target::packed_halves keys{};
          load_keys(keys, in + i);
          Target::greatest(best, best, keys);
        }
        return Target::greatest_of(best);
      }
    }
    short greatest = lowest<short>;
    for (size_t i = 0; i < n; ++i) greatest = key_at(in + i) > greatest ? short(key_at(in + i)) : greatest;
    return greatest;
  }

  // Passes over whole registers of elements with lesser keys.
  template <class F, class T>
  HALF16_HOST_INLINE static size_t skip_below([[maybe_unused]] int key, [[maybe_unused]] const T* row, size_t i,
                                              [[maybe_unused]] size_t end) {
    if constexpr (F::size > 1) {
      using Target = typename F::target;
      constexpr size_t step = 2 * Target::width;
      if (key == least_key) return i;
      typename Target::word pairs{};
      Target::broadcast(pairs, uint16(key - 1) * 0x10001U);
      const auto below = typename Target::packed_halves(pairs);
      for (; end - i > step; i += step) {
        typename Target::packed_halves keys{};
        typename Target::packed_flags reach{};
        load_keys(keys, row + i);
        Target::flag_greater(reach, keys, below);
        if (Target::any(reach)) break;
      }
    }
    return i;
  }
};

template <statistic Kind, class Policy, class T>
HALF16_HOST_FUNCTION partial_statistic<Kind, T> statistic_of(Policy policy, const T* row, size_t n) {
  if constexpr (adds_up<Kind>) {
    return total_of(policy, n, row);
  } else {
    return add_shares(policy, n, [&](size_t first, size_t count) {
      return run_on<peak_loop<Kind>>(active_isa(), row, first, first + count);
    });
  }
}

template <statistic Kind, class Policy, class In, class Out>
HALF16_HOST_FUNCTION status row_statistics(Policy policy, matrix_view<In> rows, Out* results) {
  const statistic_arguments<Kind, In, Out> call(rows, results);
  if (const status fault = call.check(); fault != status::ok) return fault;
  const size_t cols = call.in.cols();
  const auto write_rows = [&](auto within_row, size_t first, size_t count) {
    for (size_t i = first; i < first + count; ++i) {
      const auto result = finished<Kind, number_in<Out>>(statistic_of<Kind>(within_row, call.in.row(i), cols), cols);
      std::memcpy(static_cast<void*>(call.out + i), &result, sizeof result);  // The array may really hold __half.
    }
  };
  spread_rows(policy, rows.rows(), cols, write_rows);
  return status::ok;
}

}  // namespace detail

// Each writes one result for each row to `out`, which may not overlap `in`.
#define HALF16_ROW_STATISTIC(kind)                                                                           \
  template <class R, class In>                                                                               \
  [[nodiscard]] HALF16_HOST_FUNCTION status row_##kind(matrix_view<In> in, R* out) {                         \
    return detail::row_statistics<detail::statistic::kind>(detail::serial, in, out);                         \
  }                                                                                                          \
  template <class R, class In>                                                                               \
  [[nodiscard]] HALF16_HOST_FUNCTION status row_##kind(parallel_policy policy, matrix_view<In> in, R* out) { \
    return detail::row_statistics<detail::statistic::kind>(policy, in, out);                                 \
  }
// Exact, then rounded once to a 16-bit number, float or double. The mean of an empty row is NaN.
HALF16_ROW_STATISTIC(sum)
HALF16_ROW_STATISTIC(mean)
// NaN if the row has one, and -inf if it is empty. +0 is above -0.
HALF16_ROW_STATISTIC(max)
// The index of the first NaN, or else of the first element that equals the maximum, or 0 for an empty row.
HALF16_ROW_STATISTIC(argmax)
#undef HALF16_ROW_STATISTIC

}  // namespace h16
