// Batches as raw bits, in which a kernel marks its rare inputs, and the way from those to lanes and back.
#pragma once

#include "../../scalar/evaluate.hpp"
#include "sources.hpp"

namespace h16::detail {

// An element is marked if its top bit is set. Unlike a comparison's flags, that can be stored on every target.
template <class Target>
struct element_marks {
  HALF16_INLINE element_marks operator|(const element_marks& other) const {
    return {low | other.low, high | other.high};
  }

  HALF16_INLINE bool any() const {
    typename Target::packed_flags flags{};
    Target::flag_greater(flags, typename Target::packed_halves{}, low | high);
    return Target::any(flags);
  }

  mutable typename Target::packed_halves low, high;  // Mutable for the reason that `registers` gives.
};

// As raw_number. No range is longer than 2^15, so two differences are both negative only within it.
template <class Target>
struct raw_batch {
  using target = Target;
  using packed = typename Target::packed_halves;
  using marks = element_marks<Target>;

  HALF16_INLINE static marks no_marks() { return {packed{}, packed{}}; }
  HALF16_INLINE marks among(uint16 first, uint16 end) const {
    const raw_batch before = each(uint16(first - 1)), after = each(end);
    return {(before.low - low) & (low - after.low), (before.low - high) & (high - after.low)};
  }
  HALF16_INLINE marks outside(uint16 first, uint16 end) const {
    const raw_batch least = each(first), last = each(uint16(end - 1));
    return {(low - least.low) | (last.low - low), (high - least.low) | (last.low - high)};
  }
  HALF16_INLINE marks sized(uint16 first, uint16 end) const {
    const raw_batch mask = each(0x7FFF), before = each(uint16(first - 1));
    const raw_batch size{low & mask.low, high & mask.low};
    return end == 0x8000 ? marks{before.low - size.low, before.low - size.high} : size.among(first, end);
  }
  template <class Flags>
  HALF16_INLINE void include_in(Flags& flags) const {
    flags.include(low);
    flags.include(high);
  }

  HALF16_INLINE static raw_batch each(uint16 value) {
    packed all{};
    Target::splat(all, value);
    return {all, all};
  }

  mutable packed low, high;
};

template <class T, class F>
HALF16_INLINE raw_batch<typename F::target> as_raw(const batch<T, F>& x) {
  return {x.low(), x.high()};
}

// A bfloat16 is the top half of a float, so the even elements of a register are one shift away from floats, and the odd
// ones one mask.
template <class F, class T>
HALF16_INLINE F evens_and_odds(const batch<T, F>& x) {
  static_assert(has_range_of_float<format_of<T>>, "Only bfloat16 has inputs that float cannot serve");
  using word = typename F::word;
  const F top = F::from_bits(0xFFFF0000);
  F r;
  r.part[0] = word(x.low()) << 16, r.part[1] = word(x.low()) & top.part[0];
  r.part[2] = word(x.high()) << 16, r.part[3] = word(x.high()) & top.part[0];
  return r;
}
template <class F>
HALF16_INLINE F evens_and_odds(exact_integer n) {
  return to_lane<F>(n);
}

// A NaN is quiet and has no low bits, as it came from arithmetic on bfloat16.
template <bool HasTies, class F>
HALF16_INLINE raw_batch<typename F::target> rounded_in_order(const F& y) {
  using packed = typename F::target::packed_halves;
  const F last_bit = y.template shifted_right<16>() & F::from_bits(1);
  const F r = add_bits(y, HasTies ? add_bits(last_bit, F::from_bits(0x7FFF)) : F::from_bits(0x8000));
  const F top = F::from_bits(0xFFFF0000);
  return {packed(r.part[0] >> 16 | (r.part[1] & top.part[0])), packed(r.part[2] >> 16 | (r.part[3] & top.part[0]))};
}

}  // namespace h16::detail
