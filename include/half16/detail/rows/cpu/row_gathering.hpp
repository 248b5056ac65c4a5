// The passes that only read rows: one for their extents and one for their sums.
#pragma once

#include <algorithm>
#include <cstring>

#include "../../base/cache_hints.hpp"
#include "../../executor/cpu/isa.hpp"
#include "../../simd/batch.hpp"
#include "../../simd/doubles.hpp"
#include "../../view/matrix_view.hpp"
#include "../row_operation.hpp"

namespace h16::detail {

template <class F, class T>
HALF16_HOST_INLINE auto load_widened(const T* from) {
  if constexpr (F::size == 1) {
    return wide_lane::from_bits(widen<binary64, format_of<T>>(bits_at(from)));
  } else {
    return as_doubles(F::load(from));
  }
}

// A copy of fewer than Size elements, filled up, so that no byte beyond a row is read.
template <class T, int Size>
HALF16_HOST_INLINE void fill_block(numbers<T, Size>& block, const T* from, size_t count, uint16 padding) {
  for (T& item : block.items) item = T::from_bits(padding);
  if (count != 0) std::memcpy(static_cast<void*>(&block), from, count * sizeof(T));
}

struct extent_loop {
  template <class F, class T, class Extent>
  HALF16_HOST_INLINE static void run(matrix_view<const T> in, Extent* extents) {
    for (size_t row = 0; row < in.rows(); ++row) extents[row] = of_row<F, Extent>(in.row(row), in.cols());
  }

 private:
  template <class F, class Extent, class T>
  HALF16_HOST_INLINE static Extent of_row(const T* x, size_t n) {
    Extent found;
    if constexpr (F::size > 1) {
      using Target = typename F::target;
      constexpr size_t step = 2 * Target::width;
      if (n >= step) {
        typename Target::packed_halves greatest[2]{};
        load_keys<Extent>(greatest, x + n - step);
        for (size_t i = 0; i + step < n; i += step) {
          prefetch<1>(x + i, 2048);
          typename Target::packed_halves keys[2]{};
          load_keys<Extent>(keys, x + i);
          Target::greatest(greatest[0], greatest[0], keys[0]);
          if constexpr (Extent::key_count == 2) Target::greatest(greatest[1], greatest[1], keys[1]);
        }
        found.first = Target::greatest_of(greatest[0]);
        if constexpr (Extent::key_count == 2) found.second = Target::greatest_of(greatest[1]);
        return found;
      }
    }
    for (size_t i = 0; i < n; ++i) include_in(found, bits_at(x + i));
    return found;
  }

  template <class Extent, class Packed, class T>
  HALF16_HOST_INLINE static void load_keys(Packed (&keys)[2], const T* from) {
    Packed first{};
    std::memcpy(&first, from, sizeof first);
    Packed second = first;
    Extent::make_keys(first, second);
    keys[0] = first, keys[1] = second;
  }
};

struct sum_loop {
  // A lane's sum is passed on after so many terms, which keeps the bound on its error small.
  static constexpr size_t chain = 128;

  // The most additions that a term goes through, with those that join threads.
  HALF16_HOST_INLINE static size_t depth(isa set, size_t n) {
    return (set == isa::scalar ? clamped(n, size_t{1}, chain) + n / chain
                               : clamped(n / 8, size_t{1}, chain) + n / 1000) +
           16;
  }

  // Unless it is empty, each row of `saved` has room for whole blocks.
  template <class F, class Op, class T>
  HALF16_HOST_INLINE static void run(const Op& op, matrix_view<const T> in, const typename Op::extent* extents,
                                     row_sums* sums, [[maybe_unused]] matrix_view<float> saved) {
    using G = conditional<F::size == 1, F, floats<typename F::target, 0, 1>>;
    using D = decltype(load_widened<G>(in.data()));
    const size_t n = in.cols();
    constexpr int block = Op::saves_terms ? F::size : G::size;  // The first stage reads whole blocks of saved terms.
    const size_t whole = n / block * block;
    const size_t padded = whole == n ? n : whole + block;
    for (size_t row = 0; row < in.rows(); ++row) {
      const T* const x = in.row(row);
      const typename Op::summer summer(op, extents[row]);
      numbers<T, block> last;
      if (whole != n) fill_block(last, x + whole, n - whole, Op::padding);
      row_sums total;
      for (size_t i = 0; i < padded;) {
        D first;
        D second;
        for (const size_t end = (std::min)(padded, i + chain * G::size); i < end; i += G::size) {
          prefetch<1>(x + i, 2048);
          [[maybe_unused]] const D terms =
              summer.add(load_widened<G>(i < whole ? x + i : &last[i - whole]), first, second);
          if constexpr (Op::saves_terms && F::size > 1) {
            if (!saved.empty()) nearest_floats<G>(terms).store(saved.row(row) + i);
          }
        }
        total.add({bit_cast<double>(total_of_lanes(first)),
                   Op::has_second_sum ? bit_cast<double>(total_of_lanes(second)) : 0});
      }
      sums[row] = total;
    }
  }
};

}  // namespace h16::detail
