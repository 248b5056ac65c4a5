// Powers, angles and the functions of an integer, on exact numbers. mixed_precision_arithmetic.hpp says what `exactly`
// is.
//
// Each starts from an estimate in double. Its few roundings leave it within 2^-42 of the result even for a power, whose
// error grows with its exponent of up to 140. If a midpoint lies within 2^-36, long numbers tell the side.
#pragma once

#include "../binary16/kernels.hpp"
#include "mixed_precision_arithmetic.hpp"

namespace h16::detail {

// The one or two values of H to which a positive result can round, given its estimate.
template <class H>
class candidates {
 public:
  template <class F>
  HALF16_INLINE constexpr explicit candidates(const F& value) {
    const estimate<F> y{value, 0x1p-36f};
    y.inner().store(&lower_);
    y.outer().store(&upper_);
  }

  [[nodiscard]] HALF16_INLINE constexpr bool are_two() const { return lower_.bits() != upper_.bits(); }

  [[nodiscard]] HALF16_INLINE constexpr exact_number midpoint() const {
    const decoded<format_of<H>> d(lower_.bits());
    return exact_number::scaled(false, 2 * d.significand + 1, d.exponent - format_of<H>::fraction_bits - 1);
  }

  // `side` is the sign of the result less the midpoint. It does not matter if there is one candidate.
  [[nodiscard]] HALF16_INLINE constexpr H pick(int side, bool negative = false) const {
    const bool is_upper = side == 0 ? lower_.bits() % 2 != 0 : side > 0;
    return with_bits<H>((is_upper ? upper_ : lower_).bits() | (negative ? format_of<H>::sign : 0));
  }

 private:
  H lower_{};
  H upper_{};
};

// The nearest double. An exponent beyond 200 either way is brought to 200, where it is as far out of range.
template <class F>
HALF16_INLINE constexpr F estimate_of(const exact_number& x) {
  return in_every_lane<F>(x.with_exponent(clamped(x.exponent, -200, 200)));
}

// Of a positive x. Near 1, x must be a double.
template <class F>
HALF16_FUNCTION constexpr F estimated_log2(const exact_number& x) {
  const int beyond = x.exponent - clamped(x.exponent, -200, 200);
  return logarithm<log2_series<F>>(1, estimate_of<F>(x)) + double(beyond);
}

template <class F>
HALF16_FUNCTION constexpr F estimated_exp2(const F& t) {
  return exponential<F>(limited_to(t, -140, 140)).template evaluate<exp2_series<F>>();
}

// log(x) to within 2^-280, for a long x of which `near` has the leading digits.
template <class F, class L>
HALF16_FUNCTION constexpr void take_log_near(L& x, const exact_number& near) {
  const F guess = estimated_log2<F>(near) * exact_ln_2;
  take_log(x, exact_number::from_bits<binary64>(bits_of_lane(guess)));
}
template <class L, class F>
HALF16_FUNCTION constexpr L long_log(const exact_number& x) {
  L y = as_long<L>(x);
  take_log_near<F>(y, x);
  return y;
}

HALF16_INLINE constexpr bool needs_stand_ins(pow_kernel, const exact_number& x, const exact_number& y) {
  return !x.is_finite() || !y.is_finite() || x.is_zero() || y.is_zero() || compare(x.size(), exact_value(1)) == 0 ||
         (x.negative && !y.is_multiple_of_power(0));
}

// The sign of y log(x) - log(m). A power within range has |y| < 2^60, so the difference is known to 2^-219. Powers can
// be midpoints, and one that is within 2^-200 is taken for one.
template <class L, class F>
HALF16_OUT_OF_LINE constexpr int side_of_power(exact_number x, exact_number y, exact_number m) {
  L difference = long_log<L, F>(x);
  difference.multiply(as_long<L>(y));
  difference.subtract(long_log<L, F>(m));
  return difference.sign() == 0 || difference.exponent() < -200 ? 0 : difference.sign();
}

template <class H, class F>
HALF16_FUNCTION constexpr H exactly(pow_kernel, exact_number x, exact_number y) {
  const candidates<H> found(estimated_exp2(estimate_of<F>(y) * estimated_log2<F>(x.size())));
  const int side = found.are_two() ? side_of_power<long_number<H>, F>(x.size(), y, found.midpoint()) : 0;
  return found.pick(side, x.negative && !y.is_multiple_of_power(1));
}

// A root of an integer. n^(1 / Degree) - m has the sign of n - m^Degree, and n^(-1/2) - m that of 1 - n m^2, both
// exact.
template <class H, class F, class Kernel, only_if<is_one_of<Kernel, sqrt_kernel, rsqrt_kernel, cbrt_kernel>> = 0>
HALF16_FUNCTION constexpr H exactly(Kernel, exact_number n) {
  using L = long_number<H>;
  constexpr int degree = is_same<Kernel, cbrt_kernel> ? 3 : is_same<Kernel, sqrt_kernel> ? 2 : -2;
  if (n.negative && degree != 3) return H::from_bits(format_of<H>::nan);
  const candidates<H> found(estimated_exp2(estimated_log2<F>(n.size()) / degree));
  if (!found.are_two()) return found.pick(0, n.negative);
  L power = as_long<L>(found.midpoint());
  power.multiply(power);
  if (degree != 2) power.multiply(as_long<L>(degree == 3 ? found.midpoint() : n));
  power.subtract(degree > 0 ? as_long<L>(n.size()) : L(1));
  return found.pick(-power.sign(), n.negative);
}

// The longer side has at most 64 digits, so it is a midpoint, or further from one than 2^-65 of itself. A shorter side
// under 2^-40 of it adds less than that, and is raised to there, which keeps x^2 + y^2 - m^2 exact.
template <class H, class F>
HALF16_FUNCTION constexpr H exactly(hypot_kernel, exact_number x, exact_number y) {
  using L = long_number<H>;
  const exact_number longer = x.exponent < y.exponent ? y : x;
  exact_number shorter = x.exponent < y.exponent ? x : y;
  if (shorter.exponent < longer.exponent - 41) shorter = shorter.with_exponent(longer.exponent - 41);
  const candidates<H> found(hypot_kernel::evaluate(estimate_of<F>(longer), estimate_of<F>(shorter)).value);
  if (!found.are_two()) return found.pick(0);
  L difference;
  for (int i = 0; i < 3; ++i) {
    L square = as_long<L>(i == 0 ? longer : i == 1 ? shorter : found.midpoint());
    square.multiply(square);
    difference.add(square, i < 2 ? 1 : -1);
  }
  return found.pick(difference.sign());
}

template <class Kernel>
inline constexpr bool is_angle = is_one_of<Kernel, atan2_kernel, atan2pi_kernel>;

template <class Kernel, only_if<is_angle<Kernel>> = 0>
HALF16_INLINE constexpr bool needs_stand_ins(Kernel, const exact_number& y, const exact_number& x) {
  return !y.is_finite() || !x.is_finite() || y.is_zero() || x.is_zero();
}

// The point (x, y) is beyond the angle m if y cos(m) - x sin(m) > 0. Where y / x is itself a tiny midpoint, that is
// about y m^2 / 3 > 2^-270 y, which the long numbers still show.
template <class L>
HALF16_OUT_OF_LINE constexpr int side_of_angle(exact_number y, exact_number x, exact_number m, bool is_in_half_turns) {
  L angle = is_in_half_turns ? long_pi<L>() : L(1);
  angle.multiply(as_long<L>(m));
  rotation<L> turn(angle);
  turn.cosine.multiply(as_long<L>(y));
  turn.sine.multiply(as_long<L>(x));
  turn.cosine.subtract(turn.sine);
  return turn.cosine.sign();
}

template <class H, class F, class Kernel, only_if<is_angle<Kernel>> = 0>
HALF16_FUNCTION constexpr H exactly(Kernel, exact_number y, exact_number x) {
  const int scale = y.exponent > x.exponent ? y.exponent : x.exponent;
  const F rise = estimate_of<F>(y.size().with_exponent(y.exponent - scale));
  const candidates<H> found(Kernel::evaluate(rise, estimate_of<F>(x.with_exponent(x.exponent - scale))).value);
  if (!found.are_two()) return found.pick(0, y.negative);
  return found.pick(side_of_angle<long_number<H>>(y.size(), x, found.midpoint(), is_same<Kernel, atan2pi_kernel>),
                    y.negative);
}

// The rest are of an integer n that H does not hold, so |n| > 256.

template <class H, class F, class Kernel, only_if<is_one_of<Kernel, atan_kernel, atanpi_kernel>> = 0>
HALF16_FUNCTION constexpr H exactly(Kernel, exact_number n) {
  return exactly<H, F>(conditional<is_same<Kernel, atan_kernel>, atan2_kernel, atan2pi_kernel>{}, n, exact_value(1));
}

template <
    class H, class F, class Kernel,
    only_if<is_one_of<Kernel, log_kernel, log2_kernel, log10_kernel, log1p_kernel, log2p1_kernel, log10p1_kernel>> = 0>
HALF16_FUNCTION constexpr H exactly(Kernel, exact_number n) {
  using L = long_number<H>;
  constexpr bool is_natural = is_one_of<Kernel, log_kernel, log1p_kernel>;
  constexpr int offset = is_one_of<Kernel, log1p_kernel, log2p1_kernel, log10p1_kernel> ? 1 : 0;
  if (n.negative) return H::from_bits(format_of<H>::nan);
  const exact_number base = exact_value(is_one_of<Kernel, log2_kernel, log2p1_kernel> ? 2 : 10);
  const F to_base_2 = logarithm<log2_series<F>>(1, estimate_of<F>(n) + offset);
  const candidates<H> found(is_natural ? to_base_2 * exact_ln_2 : to_base_2 / estimated_log2<F>(base));
  if (!found.are_two()) return found.pick(0);
  L power = is_natural ? L(1) : long_log<L, F>(base);
  power.multiply(as_long<L>(found.midpoint()));
  exponentiate(power);
  power.subtract(as_long<L>(n));
  power.subtract(short_float(offset));
  return found.pick(-power.sign());
}

// Each is log(n + sqrt(n^2 + s)), for s = 1 or -1. That exceeds m if 2 n > e^m - s e^-m.
template <class H, class F, class Kernel, only_if<is_one_of<Kernel, asinh_kernel, acosh_kernel>> = 0>
HALF16_FUNCTION constexpr H exactly(Kernel, exact_number n) {
  using L = long_number<H>;
  constexpr int s = is_same<Kernel, asinh_kernel> ? 1 : -1;
  if (n.negative && s < 0) return H::from_bits(format_of<H>::nan);
  const F size = estimate_of<F>(n.size());
  const candidates<H> found(logarithm<log2_series<F>>(1, size + sqrt(size * size + s)) * exact_ln_2);
  if (!found.are_two()) return found.pick(0, n.negative);
  L rising = as_long<L>(found.midpoint());
  L falling = as_long<L>(found.midpoint().negated());
  exponentiate(rising);
  exponentiate(falling);
  rising.add(falling, -s);
  rising.subtract(as_long<L>(n.size().with_exponent(n.exponent + 1)));
  return found.pick(-rising.sign(), n.negative);
}

// Stirling's series, log gamma(n) = (n - 1/2) log(n) - n + log(2 pi) / 2 + 1 / (12 n) - 1 / (360 n^3), is off by less
// than 1 / (1260 n^5).
template <class H, class F>
HALF16_FUNCTION constexpr H exactly(lgamma_kernel, exact_number n) {
  using L = long_number<H>;
  if (n.negative) return H::from_bits(format_of<H>::infinity);
  const F x = estimate_of<F>(n);
  const F logarithms = (x - 0.5f) * estimated_log2<F>(n) + logarithm<log2_series<F>>(1, F(2 * exact_pi)) * 0.5f;
  const candidates<H> found(logarithms * exact_ln_2 - x + (1 - 1 / (30 * x * x)) / (12 * x));
  if (!found.are_two()) return found.pick(0);

  const L whole = as_long<L>(n);
  L term = long_pi<L>();
  term.add(term);
  take_log_near<F>(term, exact_number::from_bits<binary64>(bit_cast<uint64>(2 * exact_pi)));
  L sum = long_log<L, F>(n);
  term.subtract(sum);
  term.divide(2);
  sum.subtract(short_float(1));
  sum.multiply(whole);
  sum.add(term);
  sum.subtract(as_long<L>(found.midpoint()));
  // Times 360 n^3, which keeps the sign: ((360 n sum + 30) n) n - 1.
  sum.multiply(whole);
  sum.multiply(short_float(360));
  sum.add(short_float(30));
  sum.multiply(whole);
  sum.multiply(whole);
  sum.subtract(short_float(1));
  return found.pick(sum.sign());
}

// Double cannot reduce so large an angle, so even the estimate comes from the long numbers. They are within 2^-236.
template <class H, class F, class Kernel, only_if<is_one_of<Kernel, sin_kernel, cos_kernel, tan_kernel>> = 0>
HALF16_FUNCTION constexpr H exactly(Kernel, exact_number n) {
  using L = long_number<H>;
  rotation<L> turn(as_long<L>(n));
  if constexpr (!is_same<Kernel, tan_kernel>) {
    return rounded_long<H>(is_same<Kernel, sin_kernel> ? turn.sine : turn.cosine, false);
  } else {
    const int sine_sign = turn.sine.sign(), cosine_sign = turn.cosine.sign();
    const F rise = F::from_bits(turn.sine.leading_part().template rounded<binary64>(false));
    const candidates<H> found(rise / F::from_bits(turn.cosine.leading_part().template rounded<binary64>(false)));
    if (!found.are_two()) return found.pick(0, sine_sign != cosine_sign);
    turn.cosine.multiply(as_long<L>(found.midpoint()));
    turn.sine.add(turn.cosine, -sine_sign * cosine_sign);
    return found.pick(turn.sine.sign() * sine_sign, sine_sign != cosine_sign);
  }
}

// Of a positive n, softplus is above n and the others are below it, by less than e^-250. That only breaks a tie. Of a
// negative n they round to zero.
template <class H, class F, class Kernel,
          only_if<is_one_of<Kernel, softplus_kernel, silu_kernel, gelu_kernel, gelu_tanh_kernel>> = 0>
HALF16_FUNCTION constexpr H exactly(Kernel, exact_number n) {
  constexpr bool is_above = is_same<Kernel, softplus_kernel>;
  if (n.negative) return H::from_bits(is_above ? uint16{0} : format_of<H>::sign);
  return exactly<H, F>(add_kernel{}, n, exact_number::scaled(!is_above, 1, -1));
}

}  // namespace h16::detail
