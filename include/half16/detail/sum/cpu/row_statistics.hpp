// The statistics of rows, on the CPU.
#pragma once

#include <cstring>

#include "../../executor/cpu/parallel.hpp"
#include "../../view/matrix_view.hpp"
#include "../statistic.hpp"
#include "total.hpp"

namespace h16::detail {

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

  template <class F, class T>
  HALF16_HOST_INLINE static int greatest_key(const T* in, size_t n) {
    return find_keys<F, greatest_number<format_of<T>>>(in, n).keys[0];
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
        std::memcpy(&keys, row + i, sizeof keys);
        make_order_keys<format_of<T>>(keys);
        Target::flag_greater(reach, keys, below);
        if (Target::any(reach)) break;
      }
    }
    return i;
  }
};

template <statistic Kind, class Executor, class T>
HALF16_HOST_FUNCTION partial_statistic<Kind, T> statistic_of(Executor on, const T* row, size_t n) {
  if constexpr (adds_up<Kind>) {
    return total_of(on, n, row);
  } else {
    return add_parts(on, n, [&](size_t first, size_t count) {
      return run_on<peak_loop<Kind>>(active_isa(), row, first, first + count);
    });
  }
}

// The arguments have been checked.
template <statistic Kind, class Executor, class T, class R>
HALF16_HOST_FUNCTION status run_statistics(Executor on, matrix_view<const T> in, R* out) {
  spread_rows(on, in.rows(), in.cols(), [&](auto within_row, size_t first, size_t count) {
    for (size_t i = first; i < first + count; ++i) {
      const R result = finished<Kind, R>(statistic_of<Kind>(within_row, in.row(i), in.cols()), in.cols());
      std::memcpy(static_cast<void*>(out + i), &result, sizeof result);  // The array may really hold __half.
    }
  });
  return status::ok;
}

// The sum or the mean of a whole array, or the dot product of two.
template <statistic Kind, class Executor, class R, class... T>
HALF16_HOST_FUNCTION status run_sum(Executor on, size_t n, R* out, const T*... in) {
  R result{};
  if constexpr (sizeof...(in) == 2) {
    result = dot_of<R>(on, n, in...);
  } else {
    result = finished<Kind, R>(total_of(on, n, in...), n);
  }
  std::memcpy(static_cast<void*>(out), &result, sizeof result);
  return status::ok;
}

}  // namespace h16::detail
