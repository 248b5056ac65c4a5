// A short dot product, added up in double. That takes less time than putting an exact_sum together, and is itself exact
// unless the terms differ greatly in size. Exact additions come out the same in any order, under any compiler flags.
#pragma once

#include "../../exact/sum_error.hpp"
#include "../../exact/units.hpp"
#include "../digit_sums.hpp"

namespace h16::detail {

struct double_dot_loop {
  static constexpr size_t shortest = 16;  // The widest register.
#if HALF16_X86 && !defined(__SSE2_MATH__)
  static constexpr size_t longest = 1;  // An x87 may be set to fewer bits than a double has.
#else
  static constexpr size_t longest = 256;
#endif

  // The bits of the exact total, or 0 where this way cannot tell them, as for a zero's sign.
  template <class Lanes, class T>
  HALF16_HOST_INLINE static uint64 run(size_t n, const T* a, const T* b) {
    static_assert(!has_range_of_float<format_of<T>>, "each product must be exact and normal in float");
    if constexpr (Lanes::size == 1) {
      return 0;
    } else {
      using F = floats<typename Lanes::target, 0>;
      // Three variables, since GCC would keep a struct of them in memory.
      double sums[size_t{F::size}]{};
      F sizes;
      F least = F::infinity();
      size_t i = 0;
      for (; i + F::size <= n; i += F::size) add(F::load(a + i) * F::load(b + i), &sums[0], sizes, least);
      if (i != n) {
        // The last register's worth, less the lanes that were added already.
        static constexpr float lane[shortest] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
        const size_t last = n - F::size;
        F terms = F::load(a + last) * F::load(b + last);
        add(F::select(F::load(&lane[0]) < F(lane[i - last]), F(), terms), &sums[0], sizes, least);
      }
      if (!is_exact<format_of<T>>(sizes, least)) return 0;
      const uint64 bits = opaque(bit_cast<uint64>(total<F::size>(&sums[0])));
      return bits == binary64::sign ? 0 : bits;
    }
  }

 private:
  template <class F>
  HALF16_HOST_INLINE static void add(const F& terms, double* sums, F& sizes, F& least) {
    sizes = sizes + magnitude(terms);
    least = min(least, half_binade(terms));
    float items[size_t{F::size}];
    terms.store(&items[0]);
    HALF16_UNROLL
    for (int i = 0; i < F::size; ++i) sums[i] += double{items[i]};
  }

  // The sizes of all the terms add up to at most F::size times those of the greatest lane, and one more bit allows for
  // their roundings. A term has at most twice the significant bits of Format.
  template <class Format, class F>
  HALF16_HOST_INLINE static bool is_exact(const F& sizes, const F& least) {
    uint32 high = 0;
    uint32 low = ~0U;
    for (const uint32 bits : each_lane<F>(sizes).items) high = bits > high ? bits : high;
    for (const uint32 bits : each_lane<F>(least).items) low = bits < low ? bits : low;
    const int size_exponent = int(high >> binary32::fraction_bits) - binary32::bias + 1 + top_bit(F::size) + 1;
    const int least_exponent = int(low >> binary32::fraction_bits) - binary32::bias + 1;
    return high < binary32::infinity &&
           is_exact_in_double(size_exponent, least_exponent - 2 * Format::fraction_bits - 1);
  }

  template <int Count>
  HALF16_HOST_INLINE static double total(double* sums) {
    if constexpr (Count == 1) {
      return sums[0];
    } else {
      for (int i = 0; i < Count / 2; ++i) sums[i] += sums[i + Count / 2];
      return total<Count / 2>(sums);
    }
  }
};

}  // namespace h16::detail
