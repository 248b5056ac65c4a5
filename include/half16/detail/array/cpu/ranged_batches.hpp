// Runs a kernel of bfloat16 on batches. A bfloat16 is the top half of a float, so the even elements of a register are
// one shift away from floats, and the odd ones one mask.
#pragma once

#include "../../scalar/evaluate.hpp"
#include "sources.hpp"

namespace h16::detail {

template <class T, class F>
HALF16_INLINE auto elements_of_argument(const batch<T, F>& x) {
  return x.elements();
}
HALF16_INLINE repeated<exact_integer> elements_of_argument(exact_integer n) { return {n}; }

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
  using packed = typename Target::packed_halves;
  using marks = element_marks<Target>;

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

template <class F, class T>
HALF16_INLINE F evens_and_odds(const batch<T, F>& x) {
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

// The results, and marks on them and on those that an estimate leaves open.
template <class Target>
struct marked_results {
  template <class Kernel, class F>
  HALF16_INLINE static marked_results of(const F& y, const element_marks<Target>& marks) {
    return {rounded_in_order<Kernel::has_ties>(y), marks};
  }
  template <class Kernel, class F>
  HALF16_INLINE static marked_results of(const estimate<F>& y, const element_marks<Target>& marks) {
    const auto inner = rounded_in_order<false>(y.inner());
    const auto outer = rounded_in_order<false>(y.outer());
    return {{inner.low, inner.high}, marks | element_marks<Target>{inner.low - outer.low, inner.high - outer.high}};
  }

  raw_batch<Target> values;
  element_marks<Target> open;
};

// Four at a time, as nearly all are unmarked.
template <class Kernel, class Numbers, class... A>
HALF16_PER_FLAGS HALF16_NOINLINE void fall_back_where_marked(Numbers& results, const Numbers& marks, const A&... a) {
  for (size_t first = 0; first < sizeof marks.items / sizeof marks.items[0]; first += 4) {
    uint64 four = 0;
    HALF16_COPY_BYTES(&four, &marks.items[first], sizeof four);
    for (four &= 0x8000800080008000; four != 0; four &= four - 1) {
      const size_t i = first + size_t(top_bit(four & (0 - four))) / 16;
      results.items[i] = fall_back<Kernel>(a[i]...);
    }
  }
}

template <class Kernel, class Batch, class... A>
HALF16_INLINE Batch on_ranged_batches(const A&... a) {
  using F = typename Batch::lanes;
  using results = marked_results<typename F::target>;
  auto y = Kernel::evaluate(evens_and_odds<F>(a)...);
  if constexpr (Kernel::has_fix_up) {
    const results usual = results::template of<Kernel>(y, Kernel::unusual(as_raw(a)...));
    if (!HALF16_UNLIKELY(usual.open.any())) return {usual.values.low, usual.values.high};
    value_of(y) = Kernel::fix_up(evens_and_odds<F>(a)..., value_of(y));
  }
  const results found = results::template of<Kernel>(y, Kernel::rare(as_raw(a)...));
  if (!HALF16_UNLIKELY(found.open.any())) return {found.values.low, found.values.high};
  auto values = Batch(found.values.low, found.values.high).elements();
  fall_back_where_marked<Kernel>(values, Batch(found.open.low, found.open.high).elements(), elements_of_argument(a)...);
  return Batch(values);
}

}  // namespace h16::detail
