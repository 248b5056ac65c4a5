// What the results on this CPU cannot show: that the quick ways are taken, and that they suit other CPUs too.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "half16/array.hpp"

namespace {

namespace detail = h16::detail;

// One float lane, whose estimates are the value that the test sets.
struct guessing {
  using scalar = float;
  using word = std::uint32_t;
  using mask = bool;
  static constexpr int width = 1;
  static inline word guess = 0;

  static float value(word a) { return detail::bit_cast<float>(a); }
  static void splat(word& r, word bits) { r = bits; }
  static void add(word& r, word a, word b) { r = detail::bit_cast<word>(value(a) + value(b)); }
  static void mul(word& r, word a, word b) { r = detail::bit_cast<word>(value(a) * value(b)); }
  static void fma(word& a, word b, word c) { a = detail::bit_cast<word>(std::fma(value(a), value(b), value(c))); }
  static void fnma(word& a, word b, word c) { fma(a, b ^ detail::binary32::sign, c); }
  static void min(word& r, word a, word b) { r = value(b) < value(a) ? b : a; }
  static void reciprocal_estimate(word& r, word /*a*/) { r = guess; }
  static void rsqrt_estimate(word& r, word /*a*/) { r = guess; }
};

// Each significand with each parity of the exponent, and, where the result is near a midpoint, each allowed estimate.
template <class Kernel>
void expect_any_estimate_will_do(double estimated_power, double power) {
  for (std::uint16_t bits = 0x3C00; bits < 0x4400; ++bits) {
    const float x = h16::half16::from_bits(bits);
    const double exact = std::pow(double{x}, power);
    const bool is_hard = h16::half16(exact * (1 - 1e-6)) != h16::half16(exact * (1 + 1e-6));
    const auto estimate = [&](double error) {
      return detail::bit_cast<std::uint32_t>(static_cast<float>(std::pow(double{x}, estimated_power) * (1 + error)));
    };
    const std::uint32_t first = estimate(-0x1.8p-12);
    const std::uint32_t last = estimate(0x1.8p-12);
    for (guessing::guess = first; guessing::guess <= last; guessing::guess += is_hard ? 1 : last - first) {
      const float y = guessing::value(refine(Kernel{}, detail::floats<guessing, 0>(x)).part[0]);
      ASSERT_EQ(h16::half16(y).bits(), h16::half16(exact).bits()) << x << " to the power " << power;
    }
  }
}

TEST(Estimates, OfAnyCpuGiveTheSameResults) {
  expect_any_estimate_will_do<detail::rcp_kernel>(-1, -1);
  expect_any_estimate_will_do<detail::rsqrt_kernel>(-0.5, -0.5);
  expect_any_estimate_will_do<detail::sqrt_kernel>(-0.5, 0.5);
}

#if HALF16_X86
static_assert(std::is_same_v<detail::fastest<detail::erf_kernel, detail::avx512>::kernel,
                             detail::in_pieces<detail::erf_kernel, 32>>);
#endif

#if HALF16_X86 || HALF16_ARM

// An input that no cubic covers still gives the right result, by the kernel.
template <class Kernel>
int expect_cover(const char* name) {
  if constexpr (detail::cubics<Kernel>::exist) {
    int inputs = 0;
    int covered = 0;
    for (unsigned bits = 0; bits < 0x10000; ++bits) {
      const auto x = h16::half16::from_bits(static_cast<std::uint16_t>(bits));
      if (!(fabs(x) < 16)) continue;
      ++inputs;
      covered += detail::table_of<Kernel>.covers(x) ? 1 : 0;
    }
    EXPECT_GE(covered, inputs * 98 / 100) << name;
    return 1;
  } else {
    return 0;
  }
}

TEST(Cubics, CoverNearlyAllInputsBelow16) {
  int tables = 0;
#define EXPECT_COVER(name) tables += expect_cover<detail::name##_kernel>(#name);
  HALF16_UNARY_FUNCTIONS(EXPECT_COVER)
  EXPECT_GE(tables, 16);
}

#else

TEST(Cubics, CoverNearlyAllInputsBelow16) { GTEST_SKIP() << "this target has no tables"; }

#endif

}  // namespace
