// The cast of one array element, which the CPU and the GPU share.
#pragma once

#include "../number/scaled_cast.hpp"

namespace h16 {

// In place of a rounding, these make convert do saturate_cast or scaled_cast.
struct saturating_t {
  explicit saturating_t() = default;
};
inline constexpr saturating_t saturating{};

struct scaled_by {
  HALF16_FUNCTION constexpr explicit scaled_by(float given) : scale(given) {}

  float scale;
};

namespace detail {

template <class Option>
using if_option = only_if<is_one_of<Option, saturating_t, scaled_by>>;

// Buffers from other programs may hold any byte for true, which must not be read as a bool.
template <class T>
using stored = conditional<is_same<T, bool>, uint8, T>;

// Stands in for a rounding when the call names none, so that the loop has no mode to look at.
struct usual_mode {};

template <class Mode>
HALF16_INLINE constexpr bool is_valid_mode([[maybe_unused]] Mode mode) {
  if constexpr (is_same<Mode, rounding>) {
    return is_rounding(mode);
  } else {
    return true;
  }
}

template <class To, class From, class Mode>
using needed_mode = conditional<is_same<Mode, saturating_t> ? is_integer<To> || (is_integer<From> && sizeof(To) > 2)
                                                            : never_rounds<To, From>,
                                usual_mode, Mode>;

template <class To, class From, class Mode>
struct element_cast {
  static_assert(is_number<To> && is_number<From>,
                "half16: convert takes arrays of the 8 and 16 bit floating types, float, double, bool and the 8 to 64 "
                "bit integers, and an output that is not const");

  template <class Given>
  HALF16_INLINE explicit element_cast([[maybe_unused]] Given given) {
    if constexpr (is_same<Mode, rounding>) mode_ = given;
  }

  HALF16_INLINE rounding mode() const { return is_same<Mode, rounding> ? mode_ : default_rounding<To>; }

  HALF16_INLINE To operator()(stored<From> x) const {
    if constexpr (is_same<From, bool>) {
      return cast_number<To>(x != 0, mode());
    } else if constexpr (is_same<Mode, saturating_t>) {
      return cast_saturated<To>(x, mode());
    } else {
      return cast_number<To>(x, mode());
    }
  }

 private:
  rounding mode_{};
};

template <class To, class From>
struct element_scaling {
  HALF16_INLINE To operator()(From x) const { return h16::scaled_cast<To>(x, scale); }

  float scale;
};

}  // namespace detail
}  // namespace h16
