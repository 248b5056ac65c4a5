// floats: the number type that every kernel is written over, once, for scalars, SIMD registers and GPU threads.
//
// A target supplies
//   scalar           float, or double where there is no FMA
//   word, mask       a register of `width` lanes as unsigned integers, and the result of comparing two
//   halves           the bits of `width` 16-bit numbers
//   widen, narrow    from and to those, for each format; narrow rounds to nearest, as does narrow_to for arrays
//   splat            one bit pattern in every lane, safe from -ffast-math
//   add, sub, mul, div, sqrt, fma, fnma, less, less_equal, equal, select, min, max
// and, if it runs arrays, what batch.hpp, integers.hpp and optional_operations.hpp list.
// Values stay integers and the arithmetic is the target's own instructions, so no compiler flag can reorder, fuse or
// drop any of it. Registers pass by reference, because how they pass by value depends on the caller's -m flags.
#pragma once

#include "../number/type.hpp"

namespace h16::detail {

// The lanes' fma, sqrt, min and max are found by argument-dependent lookup. These declarations hide the public
// functions of those names, and CUDA's, so that neither takes part in a call on lanes.
HALF16_HOST_DEVICE void fma();
HALF16_HOST_DEVICE void sqrt();
HALF16_HOST_DEVICE void min();
HALF16_HOST_DEVICE void max();

template <class Target, int... Part>
struct masks {
  typename Target::mask part[sizeof...(Part)];

  HALF16_INLINE friend constexpr masks operator&(const masks& a, const masks& b) {
    return {{typename Target::mask(a.part[Part] & b.part[Part])...}};
  }
  HALF16_INLINE friend constexpr masks operator|(const masks& a, const masks& b) {
    return {{typename Target::mask(a.part[Part] | b.part[Part])...}};
  }

  // Bit i is for lane i. Only SIMD targets supply this.
  [[nodiscard]] HALF16_INLINE uint64 lane_bits() const {
    return ((uint64{Target::lane_bits(part[Part])} << Part * Target::width) | ...);
  }

  // Whether it holds in every lane.
  [[nodiscard]] HALF16_INLINE constexpr bool all() const {
    const auto each = typename Target::mask((part[Part] & ...));
    if constexpr (Target::width > 1) {
      return Target::lane_bits(each) == (1U << Target::width) - 1;
    } else if constexpr (is_same<typename Target::mask, bool>) {
      return each;
    } else {
      return each[0] != 0;
    }
  }
};

// Leaves the nearest bfloat16 in the top half of each lane. A NaN becomes quiet.
template <class Target>
HALF16_INLINE void round_top_halves(typename Target::word& r, const typename Target::word& a) {
  typename Target::mask is_number{};
  typename Target::word rounded{};
  Target::equal(is_number, a, a);
  round_top_half(rounded, a);
  Target::select(r, is_number, rounded, a | binary32::quiet);
}

template <class Target, size_t Count, bool IsScalar = Target::width == 1>
struct registers {
  typename Target::word part[Count];
};

// GCC keeps a const aggregate in memory unless it has a mutable member, which a constant expression cannot read.
template <class Target, size_t Count>
struct registers<Target, Count, false> {
  mutable typename Target::word part[Count];
};

// Part is 0, 1, ...: working on several registers at once gives the CPU independent chains to overlap.
template <class Target, int... Part>
struct floats : registers<Target, sizeof...(Part)> {
  using target = Target;
  using scalar = typename Target::scalar;
  using format = format_of<scalar>;
  using bits = typename format::bits;
  using word = typename Target::word;
  using mask = masks<Target, Part...>;
  static constexpr int size = Target::width * int{sizeof...(Part)};

  using registers<Target, sizeof...(Part)>::part;

  HALF16_INLINE constexpr floats() : registers<Target, sizeof...(Part)>{} {}
  HALF16_INLINE constexpr floats(scalar constant) : floats() {
    if constexpr (Target::width == 1) {
      (Target::splat(part[Part], bit_cast<bits>(constant)), ...);
    } else {
      (Target::broadcast(part[Part], bit_cast<bits>(constant)), ...);
    }
  }

  HALF16_INLINE static constexpr floats from_bits(bits pattern) {
    floats r;
    Target::splat(r.part[0], pattern);
    ((r.part[Part] = r.part[0]), ...);
    return r;
  }
  // Spelled as bits, because -ffast-math lets a compiler change these constants.
  HALF16_INLINE static constexpr floats infinity() { return from_bits(format::infinity); }
  HALF16_INLINE static constexpr floats nan() { return from_bits(format::nan); }
  HALF16_INLINE static constexpr floats minus_zero() { return from_bits(format::sign); }

  // From and to 16-bit numbers, or the lanes' own bits.
  template <class T>
  HALF16_INLINE static constexpr floats load(const T* from) {
    floats r;
    (load_part(r.part[Part], from + Part * Target::width), ...);
    return r;
  }
  template <class T>
  HALF16_INLINE constexpr void store(T* to) const {
    (store_part(to + Part * Target::width, part[Part]), ...);
  }

#define HALF16_BY_TARGET(Result, name, primitive)                                \
  HALF16_INLINE friend constexpr Result name(const floats& a, const floats& b) { \
    Result r{};                                                                  \
    (Target::primitive(r.part[Part], a.part[Part], b.part[Part]), ...);          \
    return r;                                                                    \
  }
  HALF16_BY_TARGET(floats, operator+, add)
  HALF16_BY_TARGET(floats, operator-, sub)
  HALF16_BY_TARGET(floats, operator*, mul)
  HALF16_BY_TARGET(floats, operator/, div)
  HALF16_BY_TARGET(mask, operator<, less)
  HALF16_BY_TARGET(mask, operator<=, less_equal)
  HALF16_BY_TARGET(mask, operator==, equal)
  // Unlike fmin and fmax, these keep a NaN in a.
  HALF16_BY_TARGET(floats, min, min)
  HALF16_BY_TARGET(floats, max, max)
#undef HALF16_BY_TARGET

#define HALF16_BITWISE(name, operation)                                          \
  HALF16_INLINE friend constexpr floats name(const floats& a, const floats& b) { \
    floats r;                                                                    \
    ((r.part[Part] = a.part[Part] operation b.part[Part]), ...);                 \
    return r;                                                                    \
  }
  HALF16_BITWISE(operator&, &)
  HALF16_BITWISE(operator|, |)
  HALF16_BITWISE(operator^, ^)
  HALF16_BITWISE(add_bits, +)
  HALF16_BITWISE(subtract_bits, -)
#undef HALF16_BITWISE

  template <int Count>
  HALF16_INLINE constexpr floats shifted_left() const {
    floats r;
    ((r.part[Part] = part[Part] << Count), ...);
    return r;
  }
  template <int Count>
  HALF16_INLINE constexpr floats shifted_right() const {
    floats r;
    ((r.part[Part] = part[Part] >> Count), ...);
    return r;
  }

  // Each lane by the count in its own lane, which is less than its width.
  HALF16_INLINE constexpr floats shifted_left(const floats& counts) const {
    floats r;
    ((r.part[Part] = part[Part] << counts.part[Part]), ...);
    return r;
  }
  HALF16_INLINE constexpr floats shifted_right(const floats& counts) const {
    floats r;
    ((r.part[Part] = part[Part] >> counts.part[Part]), ...);
    return r;
  }

  // a * b + c
  HALF16_INLINE friend constexpr floats fma(const floats& a, const floats& b, const floats& c) {
    floats r = a;
    (Target::fma(r.part[Part], b.part[Part], c.part[Part]), ...);
    return r;
  }
  // c - a * b
  HALF16_INLINE friend constexpr floats fnma(const floats& a, const floats& b, const floats& c) {
    floats r = a;
    (Target::fnma(r.part[Part], b.part[Part], c.part[Part]), ...);
    return r;
  }
  HALF16_INLINE friend constexpr floats sqrt(const floats& a) {
    floats r;
    (Target::sqrt(r.part[Part], a.part[Part]), ...);
    return r;
  }
  HALF16_INLINE static constexpr floats select(const mask& condition, const floats& if_true, const floats& if_false) {
    floats r;
    (Target::select(r.part[Part], condition.part[Part], if_true.part[Part], if_false.part[Part]), ...);
    return r;
  }

  HALF16_INLINE friend constexpr mask operator>(const floats& a, const floats& b) { return b < a; }
  HALF16_INLINE friend constexpr mask operator>=(const floats& a, const floats& b) { return b <= a; }
  HALF16_INLINE friend constexpr floats operator-(const floats& a) { return a ^ minus_zero(); }
  HALF16_INLINE friend constexpr floats magnitude(const floats& a) { return a & from_bits(format::magnitude); }
  // +0 or -0: what ^ and | need to pass a sign on.
  HALF16_INLINE friend constexpr floats sign_of(const floats& a) { return a & minus_zero(); }

 private:
  template <class T>
  HALF16_INLINE static constexpr void load_part(word& r, const T* from) {
    if constexpr (Target::width == 1 && is_half<T>) {
      Target::widen(r, from->bits(), format_of<T>{});
    } else if constexpr (Target::width == 1) {
      Target::load(r, from);
    } else if constexpr (is_half<T>) {
      typename Target::halves x{};
      HALF16_COPY_BYTES(&x, from, sizeof x);
      Target::widen(r, x, format_of<T>{});
    } else {
      HALF16_COPY_BYTES(&r, from, sizeof r);
    }
  }

  template <class T>
  HALF16_INLINE static constexpr void store_part(T* to, const word& a) {
    if constexpr (is_half<T> && Target::width == 1) {
      typename Target::halves x{};
      Target::narrow(x, a, format_of<T>{});
      *to = T::from_bits(x);
    } else if constexpr (is_half<T>) {
      Target::narrow_to(to, a, format_of<T>{});
    } else {
      HALF16_COPY_BYTES(to, &a, sizeof a);
    }
  }
};

// Of a single lane, which some targets keep in a vector register.
template <class F>
HALF16_INLINE constexpr typename F::bits bits_of_lane(const F& x) {
  if constexpr (is_same<typename F::word, typename F::bits>) {
    return x.part[0];
  } else {
    return x.part[0][0];
  }
}

template <class F>
inline constexpr bool is_wide = is_same<typename F::scalar, double>;

}  // namespace h16::detail
