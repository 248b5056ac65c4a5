// The inner loop of sum and dot, on CPUs and GPUs alike.
//
// A term is exact in float. Adding the anchor 1.5 * 2^(k+23) rounds it to a multiple of 2^k, and leaves that multiple
// in the low bits of the result, where an integer addition can collect it. What the rounding dropped is exact too, and
// goes to a smaller anchor. So a term is cut into digits of 20 bits with no branch or shift.
#pragma once

#include "../exact/exact_sum.hpp"
#include "../simd/floats.hpp"

namespace h16::detail {

template <class F>
struct each_lane {
  HALF16_INLINE explicit each_lane(const F& x) {
    if constexpr (F::size == 1) {
      HALF16_COPY_BYTES(items, &x, sizeof items);
    } else {
      // It copies bytes, and unlike a cast of the whole lets x stay in registers until then.
      x.store(reinterpret_cast<float*>(items));
    }
  }
  typename F::bits items[size_t{F::size}];
};

inline constexpr int digit_bits = 20;

// For a format with a wider range, term_range.hpp finds where the digits must lie.
template <class Format, int Factors>
inline constexpr bool fits_digit_sums = exact_sum<Format, Factors>::term_bits <= 4 * digit_bits;

template <class F, class Format, int Factors,
          int Digits = exact_sum<Format, Factors>::term_bits <= 2 * digit_bits ? 2 : 4>
class digit_sums {
  using total_type = exact_sum<Format, Factors>;

 public:
  // How many digits 32 bits can add up, and so how often add may be called.
  static constexpr uint32 capacity = uint32{1} << (30 - digit_bits);

  // Every term must be a whole number of units of 2^unit, and fit the digits.
  HALF16_INLINE explicit digit_sums(int unit = total_type::unit_exponent) : unit_(unit) {}

  [[nodiscard]] HALF16_INLINE int unit() const {
    return fits_digit_sums<Format, Factors> ? total_type::unit_exponent : unit_;
  }

  // Takes F::size terms, from one array for each factor. No F here is const, as GCC would then keep it in memory.
  template <class... In>
  HALF16_INLINE void add(const In*... in) {
    F terms = (F::load(in) * ...);
    rough_ = rough_ + terms;
    if constexpr (Digits == 2) {
      add_two_digits<0>(terms);
    } else {
      // A product too large for this anchor has fewer bits than a float, so it passes through unchanged.
      F upper = (terms + F::from_bits(anchor(2))) - F::from_bits(anchor(2));
      add_two_digits<2>(upper);
      add_two_digits<0>(terms - upper);
    }
  }

  // `count` is how often add was called: at least once.
  HALF16_INLINE void pass_to(total_type& total, uint32 count) const {
    const int shift = unit() - total_type::unit_exponent;
    total.add_units(two_digits<0>(count), shift, marks());
    if constexpr (Digits == 4) total.add_units(two_digits<2>(count), shift + 2 * digit_bits, 0);
  }

 private:
  using format = typename F::format;
  using bits = typename F::bits;

  HALF16_INLINE bits anchor(int digit) const {
    const int exponent = unit() + digit * digit_bits + format::fraction_bits;
    return bits(exponent + format::bias) << format::fraction_bits | format::quiet;
  }

  // The lower digit needs no rounding, so its anchor comes in as the upper one goes out. Two of the additions are
  // written as FMAs, which have units of their own.
  template <int Lower>
  HALF16_INLINE void add_two_digits(const F& x) {
    const bits both_anchors = anchor(Lower + 1) + ((format::least_normal | format::quiet) >> digit_bits);
    F rounded = x + F::from_bits(anchor(Lower + 1));
    sums_[Lower + 1] = add_bits(sums_[Lower + 1], rounded);
    sums_[Lower] = add_bits(sums_[Lower], fma(fma(rounded, -1, F::from_bits(both_anchors)), 1, x));
  }

  template <int Digit>
  HALF16_INLINE int64 one_digit(uint32 count) const {
    const each_lane<F> sums(sums_[Digit]);
    // In a short array even the total of all lanes fits 32 bits, and compilers add those in SIMD.
    if (F::size > 1 && count <= capacity / F::size) {
      bits all = 0;
      for (const bits lane : sums.items) all += lane;
      return int(uint32(all - count * F::size * anchor(Digit)));
    }
    int64 units = 0;
    for (const bits lane : sums.items) units += int(uint32(lane - count * anchor(Digit)));
    return units;
  }

  template <int Lower>
  HALF16_INLINE int64 two_digits(uint32 count) const {
    return one_digit<Lower>(count) + one_digit<Lower + 1>(count) * (int64{1} << digit_bits);
  }

  HALF16_INLINE uint32 marks() const {
    const each_lane<F> rough(rough_);
    if constexpr (F::size > 1) {
      // Usually some lane is not zero, and none is infinite or NaN, which would carry into the sign.
      bits any = 0;
      for (const bits lane : rough.items) any |= (lane & format::magnitude) + format::least_normal;
      if (any > format::least_normal && any < format::sign) return mark::other_finite;
    }
    uint32 all = 0;
    for (const bits lane : rough.items) all |= mark_of<format>(lane);
    return all;
  }

  F sums_[size_t{Digits}];
  // The plain sum is too inexact to use, but it is infinite, NaN or -0 just when the true one is.
  F rough_ = F::minus_zero();
  int unit_;
};

}  // namespace h16::detail
