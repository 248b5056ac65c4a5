// bfloat16's powers and roots. x^y = 2^(y log2(x)).
#pragma once

#include "bfloat16_log.hpp"
#include "bfloat16_long_power.hpp"

namespace h16::detail {
namespace bf {

// 2^t, for a t that is off by a few ulps. Near the ends of its range, float gives no bound.
template <class F>
HALF16_INLINE constexpr estimate<F> two_to_the(const F& t) {
  constexpr int reach = is_wide<F> ? 136 : 125;
  const F a = magnitude(t);
  const F value = power<F>(limited_to(t, -reach, reach)).value();
  return {F::select(a >= 136, F::select(t < 0, 0, F::infinity()), value),
          F::select(a < reach, fma(a, 0x5p-24f, 0x8p-24f), 0.5f)};
}

struct rsqrt_inputs : log_inputs {
  template <class F>
  HALF16_INLINE static constexpr F fix_up(const F& x, const F& y) {
    return F::select(x > 0, F::select(x < F::infinity(), y, 0), F::select(x == 0, x | F::infinity(), F::nan()));
  }
};

// An integer is never rare.
struct pow_inputs : log_sizes {
  template <class Raw>
  HALF16_INLINE static constexpr auto needs_double(const Raw& x, const Raw& y) {
    return log_sizes::needs_double(x) | normal::needs_double(y);
  }
  template <class Raw>
  HALF16_INLINE static constexpr auto needs_double(const Raw& x, exact_integer /*n*/) {
    return log_sizes::needs_double(x);
  }
};

// Those that are subnormal, or whose result is. Only such a result can be a tie.
struct ldexp_inputs : with_ties<normal> {
  template <class Raw>
  HALF16_INLINE static constexpr auto needs_double(const Raw& x, exact_integer n) {
    return x.sized(1, power_bits(-126 - clamped(n.value, -254, 0)));
  }
};

template <class F>
HALF16_INLINE constexpr estimate<F> compound(const F& x, const F& n) {
  const estimate<F> size = two_to_the(F::select(n == 0, 0, n * log2_of_one_plus(x)));
  return {F::select(x < -1, F::nan(), size.value), min(size.error + size.error, 0.5f)};
}

// With a small x, one n after another comes nearer to a midpoint than double can tell.
struct compoundn_inputs : log_sizes {
  static constexpr bool has_own_fallback = true;

  // A tiny x is not rare: the result is 1, whether or not a step is flushed.
  template <class Raw>
  HALF16_INLINE static constexpr auto needs_double(const Raw& x, exact_integer /*n*/) {
    return x.sized(power_bits(126), bfloat16_format::infinity);
  }

  template <class F, class H>
  HALF16_INLINE static constexpr H fallback(H x, exact_integer n) {
    const F size = fma(double(uint32(n.size >> 32)), F(0x1p32f), double(int64(n.size & 0xffffffff)));
    const estimate<F> y{compound(F::load(&x), n.value < 0 ? -size : size).value, 0x1p-40f};
    H lower{};
    H upper{};
    y.inner().store(&lower);
    y.outer().store(&upper);
    return lower.bits() == upper.bits() ? lower : nearer_to_power(lower, x, n);
  }
};

}  // namespace bf

// Halving the bits of x halves its exponent, which gives a guess g within 4%. The rest is 1 / sqrt(x g^2).
// approximate inverse_root[4, 9] from -0.072 to 0.072: 1 / sqrt(1 + v)
HALF16_BFLOAT16(rsqrt, (x), bf::rsqrt_inputs) {
  constexpr auto origin = bit_cast<typename F::bits>(typename F::scalar(0.9662f)) + F::format::one / 2;
  const F guess = subtract_bits(F::from_bits(origin), magnitude(x).template shifted_right<1>());
  return guess * polynomial<bf::inverse_root>(fma(x * guess, guess, -1));
}

HALF16_BFLOAT16(cbrt, (x), bf::log_sizes) {
  const estimate<F> size = bf::two_to_the(bf::log2_of_any(magnitude(x)) * bf::constant<F>(double{1} / 3));
  return estimate<F>{size.value | sign_of(x), size.error};
}

// Only a short power has few enough digits to be a midpoint, but for a power of two, which comes out exact.
HALF16_BFLOAT16(pow, (x, y), bf::pow_inputs) {
  const F a = magnitude(x);
  const estimate<F> size = bf::two_to_the(F::select((a == 1) | (y == 0), 0, y * bf::log2_of_any(a)));
  const F power = F::select(magnitude(y) < 8, bf::tidied<12>(size.value), size.value);
  const F limited = limited_to(y, -65536, 65536);
  const nearest_integer<F> n(limited);
  const F fractional = F::select((x < 0) & (a < F::infinity()), F::nan(), power);
  return estimate<F>{F::select(n.value() == limited, power ^ (x & n.odd_sign()), fractional), size.error};
}

// 2^n may be far outside float's range, but a third of n never is. No factor undoes another, so a step overflows, or
// loses a digit, only on the way to infinity or to 0.
HALF16_BFLOAT16(ldexp, (x, n), bf::if_flushed<bf::ldexp_inputs>) {
  const nearest_exponent<F> third(n, bf::constant<F>(double{1} / 3));
  return x * third.power() * third.power() * nearest_exponent<F>(fnma(third.value(), 2, n)).power();
}

// An n at its limit stands for a larger one, which only the fallback sees.
HALF16_BFLOAT16(compoundn, (x, n), bf::compoundn_inputs) {
  const estimate<F> y = bf::compound(x, n);
  return estimate<F>{y.value,
                     F::select(magnitude(n) < bf::constant<F>(integer_limit<compoundn_kernel>), y.error, 0.5f)};
}

template <>
inline constexpr int integer_limit<for_bfloat16<pow_kernel>> = 65534;
template <>
inline constexpr int integer_limit<for_bfloat16<ldexp_kernel>> = 280;
template <>
inline constexpr int integer_limit<for_bfloat16<compoundn_kernel>> = integer_limit<compoundn_kernel>;

}  // namespace h16::detail
