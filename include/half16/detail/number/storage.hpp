// What a number type and its pair are in any format: their bits and their conversions.
#pragma once

#include "../format/conversion_instructions.hpp"
#include "families.hpp"

namespace h16::detail {

// T is another's type with the bits of Ours.
template <class T, class Ours>
inline constexpr bool is_twin = is_same<ours<T>, Ours> && !is_same<T, Ours>;

// Whether our numbers need an operator to become another's 8 or 16 bit type. Unless CUDA's conversions are turned off,
// its classes have a constructor that takes the way through float, and a second way would be ambiguous.
template <class T, bool = is_foreign_narrow<T>&& __is_class(T)>
inline constexpr bool needs_conversion_to = is_foreign_narrow<T>;
template <class T>
inline constexpr bool needs_conversion_to<T, true> = !__is_constructible(T, float);

// Through float, DAZ would flush a subnormal.
template <class T, class Self>
inline constexpr bool converts_on_bits = is_integer<T> || needs_conversion_to<T> ||
                                         (is_same<T, double> && has_range_of_float<format_of<Self>>);

// A 16-bit number of any format, but not a Self.
template <class T, class Self>
inline constexpr bool is_other_half = is_half<T> && !is_same<T, Self>;
// The same, or a float8.
template <class T, class Self>
inline constexpr bool is_other_narrow = (is_half<T> || is_float8<T>)&&!is_same<T, Self>;

template <class T, class To, class = void>
inline constexpr bool has_operator = false;
template <class T, class To>
inline constexpr bool has_operator<T, To, decltype(void(static_cast<T*>(nullptr)->operator To()))> = true;

// The widest type that a class converts to, of which a float may be only a rounding.
template <class T>
using widest_of = conditional<has_operator<T, long double>, long double, double>;

// Another's class that converts to float implicitly, and also has an operator for a wider type.
HALF16_HOST_DEVICE void takes_float(float);
template <class T, class Self, class = void>
inline constexpr bool has_more_than_float = false;
template <class T, class Self>
inline constexpr bool has_more_than_float<T, Self, decltype(takes_float(*static_cast<T*>(nullptr)))> =
    has_operator<T, widest_of<T>> && !has_operator<T, Self> && !is_other_narrow<T, Self> && !__is_base_of(Self, T);

// Each converts to Single, and some do so only explicitly.
template <class Single, class... T>
inline constexpr bool are_explicit_lanes = ((is_floating<T> || is_integer<T> || is_half<T>)&&...) &&
                                           ((is_floating<T> || is_other_half<T, Single>) || ...);

// A number that does not convert to Self implicitly.
template <class T, class Self>
inline constexpr bool needs_cast_to = !is_same<T, Self> && (is_floating<T> || is_half<T> || is_float8<T> ||
                                                            is_pair<T> || (is_pair<Self> && is_integer<T>));

#if defined(__GNUC__)
using any_word [[gnu::may_alias]] = uint32;
#else
using any_word = uint32;
#endif

// A namespace of their own keeps argument-dependent lookup on our types out of detail.
namespace bases {

template <class Self>
class number {
  using format = format_of<Self>;
  using word = typename format::bits;

 public:
  HALF16_FUNCTION static constexpr Self from_bits(word bits) {
    Self x{};
    x.bits_ = bits;
    return x;
  }

  [[nodiscard]] HALF16_FUNCTION constexpr word bits() const { return bits_; }

  HALF16_FUNCTION constexpr operator float() const { return to_float<format>(bits_); }
  HALF16_FUNCTION operator float() const volatile { return to_float<format>(bits_); }

  // To an integer it truncates and saturates, and takes NaN to 0. To bool it is x != 0.
  template <class T, only_if<converts_on_bits<T, Self>> = 0>
  HALF16_FUNCTION constexpr explicit operator T() const {
    return converted<T>(bits_);
  }
  template <class T, only_if<converts_on_bits<T, Self>> = 0>
  HALF16_FUNCTION explicit operator T() const volatile {
    return converted<T>(bits_);
  }

 protected:
  number() = default;
  template <class T>
  HALF16_FUNCTION constexpr explicit number(T x) : bits_(bits_for(x)) {}

  HALF16_FUNCTION Self load() const volatile { return from_bits(bits_); }
  HALF16_FUNCTION void store(Self x) volatile { bits_ = x.bits(); }

 private:
  template <class T>
  HALF16_FUNCTION static constexpr word bits_for(T x) {
    if constexpr (is_same<format_of<T>, format>) {
      return bit_cast<word>(x);
    } else if constexpr (is_half<T> || is_float8<T>) {
      return round_to<format>(to_float<format_of<T>>(bit_cast<typename format_of<T>::bits>(x)));
    } else {
      return round_to<format>(x);
    }
  }

  template <class T>
  HALF16_FUNCTION static constexpr T converted(word bits) {
    if constexpr (is_same<T, bool>) {
      return (bits & format::magnitude) != 0;
    } else if constexpr (is_integer<T>) {
      return to_integer<T, format>(bits);
    } else if constexpr (is_same<T, double>) {
      return bit_cast<double>(widen<binary64, format>(bits));
    } else if constexpr (is_same<format_of<T>, format>) {
      return bit_cast<T>(bits);
    } else {
      return bit_cast<T>(round_to<format_of<T>>(to_float<format>(bits)));
    }
  }

  word bits_;
};

template <class Self>
class alignas(4) number_pair {
  using single = single_of<Self>;
  using cuda_single = typename family_of<Self>::cuda_single;

 public:
  // lo is the low 16 bits.
  HALF16_FUNCTION static constexpr Self from_bits(uint32 bits) {
    return {single::from_bits(uint16(bits)), single::from_bits(uint16(bits >> 16))};
  }

  [[nodiscard]] HALF16_FUNCTION constexpr uint32 bits() const { return lo_.bits() | uint32{hi_.bits()} << 16; }
  [[nodiscard]] HALF16_FUNCTION constexpr single lo() const { return lo_; }
  [[nodiscard]] HALF16_FUNCTION constexpr single hi() const { return hi_; }

  template <class T, only_if<is_twin<T, Self>> = 0>
  HALF16_FUNCTION constexpr explicit operator T() const {
    using lane = later<cuda_single, T>;
    return T(bit_cast<lane>(lo_), bit_cast<lane>(hi_));
  }

  // In C++20, nvcc overlooks an explicit operator in float2(pair), and tries to make the member x from the pair.
  template <class T, only_if<is_same<T, float2>> = 0>
#if HALF16_CUDA && __cplusplus >= 202002L
  HALF16_FUNCTION constexpr operator T() const {
#else
  HALF16_FUNCTION constexpr explicit operator T() const {
#endif
    return T{lo_, hi_};
  }

 protected:
  number_pair() = default;
  template <class Lo, class Hi>
  HALF16_FUNCTION constexpr number_pair(const Lo& lo, const Hi& hi) : lo_(lo), hi_(hi) {}

  // One access, so that another thread never sees half of a pair.
  HALF16_FUNCTION Self load() const volatile {
    return bit_cast<Self>(uint32{*reinterpret_cast<const volatile any_word*>(this)});
  }
  HALF16_FUNCTION void store(Self x) volatile { *reinterpret_cast<volatile any_word*>(this) = bit_cast<uint32>(x); }

 private:
  single lo_;
  single hi_;
};

}  // namespace bases

}  // namespace h16::detail

// The members that a class cannot inherit. Inherited constructors would lose the tag that HALF16_FUNCTION gives them.
// These are templates, which keeps the type trivially copyable.
#define HALF16_COPYING_MEMBERS(Self)                                                         \
  template <class T, detail::only_if<detail::needs_cast_to<T, Self>> = 0, class Void = void> \
  HALF16_SAYING("half16: this conversion is explicit. Write " #Self "(x)")                   \
  operator=(T) HALF16_REFUSED;                                                               \
  template <class T, detail::only_if<detail::is_same<T, Self>> = 0>                          \
  HALF16_FUNCTION Self(const volatile T& x) : Self(x.load()) {}                              \
  template <class = void>                                                                    \
  HALF16_FUNCTION void operator=(Self x) volatile {                                          \
    store(x);                                                                                \
  }

// One constructor for each floating type, so that overload resolution picks the one that the argument reaches with no
// rounding: float for c10::Half or std::float32_t, and double for a class with an operator double. Being a template, it
// gives way to a class's own operator for Self. The type is dependent, or nvcc would warn of long double in host code.
#define HALF16_FLOATING_CONSTRUCTOR(Self, T) \
  template <class Delay = void>              \
  HALF16_FUNCTION constexpr explicit Self(detail::later<T, Delay> x) : number(x) {}

#define HALF16_EXPLICIT_CONSTRUCTORS(Self)                                      \
  HALF16_FLOATING_CONSTRUCTOR(Self, float)                                      \
  HALF16_FLOATING_CONSTRUCTOR(Self, double)                                     \
  HALF16_FLOATING_CONSTRUCTOR(Self, long double)                                \
  template <class T, detail::only_if<detail::is_other_narrow<T, Self>> = 0>     \
  HALF16_FUNCTION constexpr explicit Self(T x) : number(x) {}                   \
  template <class T, detail::only_if<detail::has_more_than_float<T, Self>> = 0> \
  HALF16_FUNCTION constexpr explicit Self(T x) : number(static_cast<detail::widest_of<T>>(x)) {}

#define HALF16_NUMBER_MEMBERS(Self)                              \
  Self() = default;                                              \
  HALF16_EXPLICIT_CONSTRUCTORS(Self)                             \
  template <class T, detail::only_if<detail::is_integer<T>> = 0> \
  HALF16_FUNCTION constexpr Self(T n) : number(n) {}

#define HALF16_PAIR_MEMBERS(Self, Single)                                                                            \
  Self() = default;                                                                                                  \
  HALF16_FUNCTION constexpr Self(Single lo, Single hi) : number_pair(lo, hi) {}                                      \
  HALF16_FUNCTION constexpr explicit Self(Single both) : number_pair(both, both) {}                                  \
  template <class Lo, class Hi, detail::only_if<detail::are_explicit_lanes<Single, Lo, Hi>> = 0>                     \
  HALF16_FUNCTION constexpr explicit Self(Lo lo, Hi hi) : number_pair(lo, hi) {}                                     \
  template <class T, detail::only_if<detail::are_explicit_lanes<Single, T>> = 0>                                     \
  HALF16_FUNCTION constexpr explicit Self(T both) : number_pair(both, both) {}                                       \
  template <class T, detail::only_if<(detail::is_pair<T> && detail::is_cudas<T>) || detail::is_same<T, float2>> = 0> \
  HALF16_FUNCTION constexpr explicit Self(const T& pair) : number_pair(pair.x, pair.y) {}                            \
  template <class T, detail::only_if<detail::is_pair<T> && detail::is_ours<T> && !detail::is_same<T, Self>> = 0>     \
  HALF16_FUNCTION constexpr explicit Self(T pair) : number_pair(pair.lo(), pair.hi()) {}
