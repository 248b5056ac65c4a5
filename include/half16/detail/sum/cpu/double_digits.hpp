// The exact sum of terms that the digits of digit_sums.hpp cannot hold: floats and their products, and bfloat16 that
// spans many binades. The method is the same, but in lanes of double, where every such term is exact and normal. A
// digit then has 50 bits, and a run takes only as many digits as its terms span: usually one for a sum of floats, and
// two for a dot product.
#pragma once

#include "../../base/cache_hints.hpp"
#include "../../exact/widening.hpp"
#include "../term_range.hpp"

namespace h16::detail {

// The bits of 1.5 * 2^(unit + 52). Adding it rounds a double of at most 2^(unit + 51) to a multiple of 2^unit.
HALF16_INLINE constexpr uint64 double_anchor(int unit) {
  return binary64::power_of_two(unit + binary64::fraction_bits) | binary64::quiet;
}

// It needs a standard_mode.
struct double_digits_loop {
  static constexpr size_t longest_run = 2048;

  template <class F, class Total, class T, class... Others>
  HALF16_HOST_INLINE static void run(Total* total, const term_range& range, size_t n, const T* in,
                                     const Others*... others) {
    using G = floats<typename F::target, 0, 1>;
    using D = doubles_for<G>;
    constexpr int most_digits = (Total::term_bits + bits - 1) / bits;
    // Beside an infinity or a NaN, the digits mean nothing.
    const int span = range.are_finite() ? range.top() - range.bottom() : 0;
    const int digits = clamped((span + bits - 1) / bits, 1, most_digits);

    // The lowest digit is apart from the others, so that it stays in registers.
    D lowest;
    D upper[size_t{most_digits - 1}];
    // As in digit_sums, it is infinite, NaN or -0 just when the true sum is.
    D rough = D::minus_zero();
    const D lowest_anchor = D::from_bits(double_anchor(range.bottom()));
    alignas(cache_line) double left[block];  // What the digits so far have left of each term.
    const auto pass_down = [&](int digit, size_t i, const D& x) HALF16_ALWAYS {
      if (digit == 0) {
        lowest = add_bits(lowest, x + lowest_anchor);
      } else {
        x.store(&left[i]);
      }
    };
    // A term's digits wait for each other, and those of different terms do not, so each digit has a loop of its own.
    const auto add = [&](size_t length, const auto*... factors) HALF16_ALWAYS {
      for (size_t i = 0; i < length; i += G::size) {
        (prefetch<1>(factors + i, longest_run * sizeof(T)), ...);
        D x = (load_as_doubles<G>(factors + i) * ...);
        rough = rough + x;
        pass_down(digits - 1, i, x);
      }
      for (int digit = digits - 1; digit > 0; --digit) {
        D anchor = D::from_bits(double_anchor(range.bottom() + digit * bits));
        D sum = upper[digit - 1];
        for (size_t i = 0; i < length; i += G::size) {
          D x = D::load(&left[i]);
          D rounded = x + anchor;
          sum = add_bits(sum, rounded);
          pass_down(digit - 1, i, fnma(rounded - anchor, 1, x));  // FMAs have units of their own.
        }
        upper[digit - 1] = sum;
      }
    };

    size_t done = 0;
    while (n - done >= G::size) {
      const size_t length = clamped<size_t>(n - done, 0, block) / G::size * G::size;
      add(length, in + done, (others + done)...);
      done += length;
    }
    if (done < n) {
      // The term -0, or -0 times +0, changes no sum.
      add(G::size, padded<T, G::size>(in + done, n - done, format_of<T>::sign).data(),
          padded<T, G::size>(others + done, n - done, 0).data()...);
      done += G::size;
    }

    const int shift = range.bottom() - Total::unit_exponent;
    total->add_units(units_in(lowest, range.bottom(), done), shift, mark_of<binary64>(total_of_lanes(rough)));
    for (int digit = 1; digit < digits; ++digit) {
      total->add_units(units_in(upper[digit - 1], range.bottom() + digit * bits, done), shift + digit * bits, 0);
    }
  }

 private:
  // The digits of a run add up to at most 2^11 * 2^50, which int64 holds.
  static constexpr int bits = 50;
  static constexpr size_t block = 512;  // terms, whose doubles stay in the first cache

  template <class T, int Length>
  struct padded {
    HALF16_HOST_INLINE padded(const T* from, size_t n, typename format_of<T>::bits padding) {
      for (size_t i = 0; i < Length; ++i) items[i] = i < n ? copy_of_element(from + i) : from_element_bits<T>(padding);
    }
    [[nodiscard]] HALF16_HOST_INLINE const T* data() const { return &items[0]; }

    T items[size_t{Length}];
  };

  // `sums` holds the bits of that many anchors too.
  template <class D>
  HALF16_HOST_INLINE static int64 units_in(const D& sums, int unit, size_t terms) {
    uint64 all = 0;
    for (const uint64 lane : each_lane<D>(sums).items) all += lane;
    return int64(all - terms * double_anchor(unit));
  }
};

}  // namespace h16::detail
