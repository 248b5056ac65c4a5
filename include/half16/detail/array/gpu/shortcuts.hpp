// Shorter ways to the same bits, through the GPU's approximate instructions, for functions that device::apply could not
// otherwise run at the speed of memory. They rely on the errors that PTX documents, and on binary16's narrow range.
#pragma once

#include "../../scalar/op.hpp"

namespace h16::detail {

template <class Op, class... Kernels>
inline constexpr bool runs_one_of = is_one_of<Op, function<Kernels>...>;

template <class Op>
inline constexpr bool has_first_guess = runs_one_of<Op, pow_kernel, atan2_kernel, atan2pi_kernel>;

#if HALF16_DEVICE

#define HALF16_APPROXIMATE(name)                          \
  __device__ inline uint32 approximate_##name(uint32 x) { \
    asm(#name ".approx.ftz.f32 %0, %0;" : "+r"(x));       \
    return x;                                             \
  }
HALF16_APPROXIMATE(rcp)
HALF16_APPROXIMATE(lg2)
HALF16_APPROXIMATE(ex2)
#undef HALF16_APPROXIMATE

// Its quotient is off by up to 4 * 2^-24. It has no branch, and needs a divisor far from overflow and underflow.
struct roughly_dividing_lane : cuda_lane<float> {
  __device__ static void div(word& r, word a, word b) { mul(r, a, approximate_rcp(b)); }
};

// The kernel has one division, whose relative error the angle does not magnify.
template <class Kernel, class T>
__device__ auto first_guess(function<Kernel> /*atan2*/, T y, T x) {
  using F = floats<roughly_dividing_lane, 0>;
  const estimate<F> angle = Kernel::evaluate(F::load(&y), F::load(&x));
  return estimate<F>{angle.value, 0xep-24f};
}

// lg2 is off by 2^-22, or by that much of a result above 1. With the product's rounding, t is then off by less than
// 1.25 * 2^-22 of |y| or |t|, and 2^t by ln(2) times that. ex2 and the two bounds add 7 * 2^-24. From |t| = 64 on, no
// error matters. An infinite y, or a t that is NaN, leaves no bound.
template <class T>
__device__ auto first_guess(function<pow_kernel> /*pow*/, T base, T exponent) {
  using F = usual_lane;
  const F x = F::load(&base);
  const F y = F::load(&exponent);
  const F t = y * F::from_bits(approximate_lg2(magnitude(x).part[0]));
  const F size = F::from_bits(approximate_ex2(t.part[0]));
  const nearest_integer<F> n(y);
  const F fractional = F::select((x < 0) & (x > -F::infinity()), F::nan(), size);
  return estimate<F>{F::select(n.value() == y, size ^ (x & n.odd_sign()), fractional),
                     fma(max(min(magnitude(t), 64), magnitude(y)), 0x1p-22f, 0x1p-21f)};
}

// Op, on pairs.
template <class Op>
struct shortcut {
  // A few guesses in a thousand lie too near a midpoint, and get the scalar call.
  template <class Pair>
  __device__ Pair operator()(Pair a, Pair b) const {
    const auto lo = first_guess(Op{}, a.lo(), b.lo());
    const auto hi = first_guess(Op{}, a.hi(), b.hi());
    const Pair inner = rounded<Pair>(lo.inner(), hi.inner());
    const bool are_bounded = ((lo.error < 1) & (hi.error < 1)).part[0];
    const uint32 doubts = are_bounded ? inner.bits() ^ rounded<Pair>(lo.outer(), hi.outer()).bits() : ~0U;
    return HALF16_UNLIKELY(doubts != 0) ? Pair::from_bits(redo<Pair>(a.bits(), b.bits(), inner.bits(), doubts)) : inner;
  }

 private:
  template <class Pair, class F>
  __device__ static Pair rounded(const F& lo, const F& hi) {
    single_of<Pair> both[2]{};
    lo.store(both);
    hi.store(both + 1);
    return {both[0], both[1]};
  }

  template <class Pair>
  __device__ HALF16_NOINLINE static uint32 redo(uint32 a, uint32 b, uint32 results, uint32 doubts) {
#pragma unroll 1
    while (doubts != 0) {
      const unsigned shift = (doubts & 0xFFFF) != 0 ? 0 : 16;
      const uint32 right = Op{}(Pair::from_bits(a >> shift).lo(), Pair::from_bits(b >> shift).lo()).bits();
      results = (results & ~(0xFFFFU << shift)) | right << shift;
      doubts &= ~(0xFFFFU << shift);
    }
    return results;
  }
};

#else

// The host's pass has no such lanes, and only needs the kernel's name.
template <class Op>
struct shortcut : Op {};

#endif

}  // namespace h16::detail
