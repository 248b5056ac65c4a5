// bfloat16's sin, cos and tan. sin(k pi + r) = (-1)^k sin(r) for |r| <= pi/2, and cos is sin a quarter turn on.
#pragma once

#include "bfloat16_kernel.hpp"

namespace h16::detail {
namespace bf {

// approximate sine_slope[5, 8] from 0 to 2.65: sin(sqrt(v)) / sqrt(v)
template <class F>
HALF16_INLINE constexpr F sine(const F& odd_sign, const F& r) {
  return (r ^ odd_sign) * polynomial<sine_slope>(r * r);
}

// In double, a small angle that is a whole number of turns from x. Each product of x and a word of 1 / (2 pi) is exact,
// and so is its fraction.
template <class F>
HALF16_INLINE constexpr F same_angle(const F& x) {
  if constexpr (is_wide<F>) {
    constexpr int64 words[] = {0x28be60db, 0x9391054a, 0x7f09d5f4, 0x7d4d3770, 0x36d8a566, 0x4f10e410};
    F turns = x * 0;  // NaN for an infinity
    F scaled = x;
    for (const int64 word : words) {
      scaled = scaled * 0x1p-32f;
      const F part = limited_to(scaled * double(word), -0x1p48f, 0x1p48f);  // Any larger is whole too.
      turns = turns + (part - nearest_integer<F>(part).value());
    }
    return F::select(magnitude(x) < 4, x, turns * (2 * exact_pi));
  } else {
    return x;
  }
}

// Two floats hold enough of pi for these.
using radians = sizes<-118, 15>;

template <class F>
HALF16_INLINE constexpr F sine_of(const F& x) {
  const nearest_integer<F> k(x, inverse_pi);
  return sine(k.odd_sign(), minus_multiple_of_pi(x, k.value()));
}

// The zeros are at k + 1/2 half turns, for k = floor(x / pi). This shift leaves six bits of fraction, to be cut off.
template <class F>
HALF16_INLINE constexpr F cosine_of(const F& x) {
  constexpr auto shift = nearest_integer<F>::shift / 64 + 1;
  const F k = fma(x, inverse_pi, shift) & F::from_bits(~typename F::bits{63});
  return sine(k.template shifted_left<F::format::width - 7>(), minus_multiple_of_pi(x, k - (2 * shift - 1) / 2));
}

// |x|, less whole turns: from 256 on, every value is even.
template <class F>
HALF16_INLINE constexpr F half_turns(const F& x) {
  return fma(x, 0, min(magnitude(x), 256));
}

// Adding 0 turns -0 into +0: a zero of sinpi has the sign of x, and one of cospi is positive.
template <class F>
HALF16_INLINE constexpr F sine_of_half_turns(const F& x) {
  const F a = half_turns(x);
  const nearest_integer<F> k(a);
  return (sine(k.odd_sign(), (a - k.value()) * constant<F>(exact_pi)) + 0) ^ sign_of(x);
}

template <class F>
HALF16_INLINE constexpr F cosine_of_half_turns(const F& x) {
  const F a = half_turns(x);
  const nearest_integer<F> k(a);
  return sine(k.odd_sign(), (0.5f - magnitude(a - k.value())) * constant<F>(exact_pi)) + 0;
}

}  // namespace bf

HALF16_BFLOAT16(sin, (x), bf::radians) { return bf::sine_of(bf::same_angle(x)); }
HALF16_BFLOAT16(cos, (x), bf::radians) { return bf::cosine_of(bf::same_angle(x)); }
HALF16_BFLOAT16(tan, (x), bf::radians) {
  const F angle = bf::same_angle(x);
  return bf::roughly(bf::sine_of(angle) / bf::cosine_of(angle));
}

HALF16_BFLOAT16(sinpi, (x), bf::not_tiny) { return bf::roughly(bf::sine_of_half_turns(x)); }
HALF16_BFLOAT16(cospi, (x), bf::not_tiny) { return bf::roughly(bf::cosine_of_half_turns(x)); }
HALF16_BFLOAT16(tanpi, (x), bf::not_tiny) {
  return bf::roughly(bf::sine_of_half_turns(x) / bf::cosine_of_half_turns(x));
}

}  // namespace h16::detail
