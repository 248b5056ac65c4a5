// half16 and half16x2 as C++ types, and the inputs that other half libraries get wrong.
#include <gtest/gtest.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstring>
#include <functional>
#include <thread>
#include <type_traits>
#include <vector>

#include "half16/array.hpp"
#include "half16/half16.hpp"

namespace {

using h16::half16;
using h16::half16x2;
using namespace h16::literals;
using Limits = std::numeric_limits<half16>;

constexpr half16 half(std::uint16_t bits) { return half16::from_bits(bits); }

static_assert(sizeof(half16) == 2);
static_assert(alignof(half16) == 2);
static_assert(sizeof(half16x2) == 4);
static_assert(alignof(half16x2) == 4);
static_assert(std::is_trivial_v<half16> && std::is_standard_layout_v<half16>);
static_assert(std::is_trivial_v<half16x2> && std::is_standard_layout_v<half16x2>);
static_assert(half16{}.bits() == 0 && half16x2{}.lo().bits() == 0 && half16x2{}.hi().bits() == 0);

// Widening and integers are implicit. Whatever narrows a floating type, or truncates, is explicit.
template <class From, class To>
constexpr bool only_explicit = std::is_constructible_v<To, From> && !std::is_convertible_v<From, To>;
static_assert(std::is_convertible_v<half16, float> && std::is_convertible_v<half16, double>);
static_assert(std::is_convertible_v<int, half16> && std::is_convertible_v<unsigned long long, half16>);
static_assert(only_explicit<float, half16> && only_explicit<double, half16> && only_explicit<long double, half16>);

template <class Other, class Result>
constexpr bool mixes_to(half16 h = {}, Other other = {}) {
  return std::conjunction_v<std::is_same<decltype(h + other), Result>, std::is_same<decltype(other + h), Result>,
                            std::is_same<decltype(h - other), Result>, std::is_same<decltype(other - h), Result>,
                            std::is_same<decltype(h * other), Result>, std::is_same<decltype(other * h), Result>,
                            std::is_same<decltype(h / other), Result>, std::is_same<decltype(other / h), Result>,
                            std::is_same<decltype(h < other), bool>, std::is_same<decltype(other == h), bool>>;
}
static_assert(mixes_to<half16, half16>() && mixes_to<bool, half16>() && mixes_to<char, half16>());
static_assert(mixes_to<int, half16>() && mixes_to<unsigned, half16>() && mixes_to<long long, half16>());
static_assert(mixes_to<float, float>() && mixes_to<double, double>() && mixes_to<long double, long double>());
static_assert(std::is_same_v<decltype(-half16{}), half16>);
static_assert(std::is_same_v<decltype(+half16{}), half16>);

static_assert(half16(1.5F).bits() == 0x3E00);
static_assert(half16(-65519.9).bits() == 0xFBFF);
static_assert(half16(2049).bits() == 0x6800);
static_assert(half16(0x1.0020000000000002p0L).bits() == 0x3C01);
static_assert(float{half(0x0003)} * 0x1p24F == 3);
static_assert(static_cast<int>(half(0xC1FF)) == -2);

TEST(Type, MixedExpressionsWorkInTheirResultType) {
  EXPECT_EQ((2048_h + 1).bits(), 0x6800);
  EXPECT_EQ(2048_h + 1.0F, 2049.0F);
  EXPECT_EQ(1_h + 0x1p-40, 1 + 0x1p-40);
  EXPECT_TRUE(2048_h < 2048.5F);
  EXPECT_TRUE(0.1_h != 0.1);
}

// tests/operands has the rest, against MPFR. 50000_h is 49,984, so its quotient is the half below 0.5.
TEST(Type, AnIntegerCountsAtItsExactValue) {
  EXPECT_EQ((50000_h / 100000).bits(), 0x37FF);
  EXPECT_EQ((0_h * 100000).bits(), 0);
  EXPECT_EQ((1_h + 2049).bits(), 0x6801);
  EXPECT_EQ((half16x2(1, 0.25F) * 100000).bits(), 0x761A7C00U);
  EXPECT_EQ(fma(1_h, 70000, -65504_h).bits(), (4496_h).bits());
  EXPECT_EQ(fmod(4096_h, 2049).bits(), (2047_h).bits());
  int quotient = 0;
  EXPECT_EQ(remquo(100001, 2_h, &quotient).bits(), 0x3C00);
  EXPECT_EQ(quotient, 50000);
  volatile half16 shared = 1;
  shared += 2049;
  EXPECT_EQ((+shared).bits(), 0x6801);
}

TEST(Type, AnIntegerComparesAtItsExactValue) {
  EXPECT_FALSE(2048_h == 2049);
  EXPECT_FALSE(Limits::infinity() == 70000);
  EXPECT_TRUE(2048_h < 2049 && ULLONG_MAX < Limits::infinity() && Limits::lowest() > -65505);
  EXPECT_TRUE(all_of(half16x2(2048, 2052) != 2051));
}

TEST(Type, IntegersAloneCountAtTheirExactValues) {
  EXPECT_EQ(h16::pow(-1, 2049).bits(), 0xBC00);
  EXPECT_EQ(h16::sqrt(70000).bits(), (264.5_h).bits());
  EXPECT_EQ(h16::log(100000).bits(), (11.513_h).bits());
  EXPECT_EQ(h16::exp(2).bits(), exp(2_h).bits());
  EXPECT_EQ(h16::fma(2049, 1, -2048).bits(), 0x3C00);
  EXPECT_TRUE(h16::isless(2048, 2049) && h16::isfinite(70000));
  EXPECT_EQ(h16::ilogb(4095), 11);
  EXPECT_EQ(h16::llround(-2049), -2049);
  EXPECT_EQ(h16::llrint(ULLONG_MAX), LLONG_MAX);
}

TEST(Type, AnIntegerBesideAClassThatConvertsCountsAtItsExactValue) {
  const half16 one = 1;
  EXPECT_EQ((std::cref(one) + 2049).bits(), 0x6801);
  EXPECT_EQ(hypot(2049, std::cref(one)).bits(), 0x6801);
  EXPECT_EQ(fma(one, std::cref(one), 2049).bits(), 0x6801);
}

TEST(Type, ACompoundAssignmentRoundsOnce) {
  const auto one_plus = [](auto x) {
    half16 single = 1;
    half16x2 pair(single);
    return half16x2(single += x, (pair += x).hi()).bits();
  };
  EXPECT_EQ(one_plus(0x1.00001p-11F), 0x3C013C01U);
  EXPECT_EQ(one_plus(0x1.0000000000001p-11), 0x3C013C01U);
  EXPECT_EQ(one_plus(0x1.0000000000000002p-11L), 0x3C013C01U);
  const float small = 0x1.00001p-11F;
  half16 x = 1;
  EXPECT_EQ((x += std::cref(small)).bits(), 0x3C01);
  EXPECT_EQ((x *= -1e-4000L).bits(), 0x8000);
}

TEST(Type, AProductAndASumRoundTwiceAndFmaOnce) {
  const half16 a = half(0x3C01);
  const half16 c = half(0xBC02);
  EXPECT_EQ((a * a + c).bits(), 0x0000);
  EXPECT_EQ(fma(a, a, c).bits(), 0x0010);
}

TEST(Type, CompoundAssignmentsAndIncrements) {
  half16 x = 3;
  EXPECT_EQ(&(x += 2_h), &x);
  EXPECT_EQ((x -= 1).bits(), (4_h).bits());
  EXPECT_EQ((x *= 1.5_h).bits(), (6_h).bits());
  EXPECT_EQ((x /= 4).bits(), (1.5_h).bits());
  EXPECT_EQ((x++).bits(), (1.5_h).bits());
  EXPECT_EQ((++x).bits(), (3.5_h).bits());
  EXPECT_EQ((x--).bits(), (3.5_h).bits());
  EXPECT_EQ((--x).bits(), (1.5_h).bits());

  float total = 2048;
  total += 1_h;
  EXPECT_EQ(total, 2049);
}

TEST(Type, PairsWorkLaneByLaneWithLoFirstInMemory) {
  half16x2 pair(1_h, 2_h);
  pair += half16x2(2_h, 4_h);
  pair *= half16x2(3_h, 0.5_h);
  pair -= half16x2(1_h, 2_h);
  pair /= half16x2(4_h, -1_h);
  std::uint16_t memory[2] = {};
  std::memcpy(memory, &pair, sizeof pair);
  EXPECT_EQ(memory[0], 0x4000);
  EXPECT_EQ(memory[1], 0xBC00);
}

// The detour through half16(0.1F) gives 0x34CC.
TEST(Type, APairBesideAFloatRoundsAsASingleValueDoes) {
  half16 single = 3;
  half16x2 pair(single, -single);
  single *= 0.1F;
  pair *= 0.1F;
  EXPECT_EQ(single.bits(), 0x34CD);
  EXPECT_EQ(pair.bits(), 0xB4CD34CD);
  EXPECT_EQ((((pair = {1, 2}) += 0.5) -= 1.0L).bits(), half16x2(0.5F, 1.5).bits());
  EXPECT_EQ((pair /= 0.25F).bits(), half16x2(2, 6).bits());
}

template <class T>
void check_volatile() {
  volatile T x = T(3);
  T y = x;
  x = y + x;
  x += 2;
  x -= y;
  x *= 0.5F;
  x /= x;
  EXPECT_EQ(x++, T(1));
  EXPECT_EQ(++x, T(3));
  EXPECT_EQ(x--, T(3));
  EXPECT_EQ(--x, T(1));
  EXPECT_EQ(y += x, T(4));
  EXPECT_EQ(pow(-x, 2049), T(-1));
  static_assert(std::is_trivially_copyable_v<T> && std::is_trivially_copy_assignable_v<T>);
}

TEST(Type, ValuesAndPairsMayBeVolatile) {
  check_volatile<half16>();
  check_volatile<half16x2>();
  const volatile half16 x = 2.5_h;
  EXPECT_EQ(x + 1.0F, 3.5F);
  EXPECT_EQ(static_cast<int>(x), 2);
}

// One body for single values and pairs, as fuse needs.
template <class T>
constexpr T banded(T x) {
  const auto large = x > 1, negative = x < 0;
  const auto three = x == 3;
  return select((large & !three) | (negative ^ true), select(x < 2, 7_h, x), -1);
}
static_assert(banded(1_h) == 7 && banded(3_h) == 3 && banded(-2_h) == -1);
static_assert(banded(half16x2(1, 3)) == half16x2(7, 3) && banded(half16x2(-2, 4)) == half16x2(-1, 4));
static_assert(select(half16x2(1, 3) < 2, 1, 0) == half16x2(1, 0));

// As one bool, == on pairs is about both lanes, and stays so under ! and &.
constexpr half16x2 one_two(1, 2);
static_assert(!(one_two == 1) && !(one_two == 2) && !!(one_two != 1));
static_assert(!((one_two == 1) | (one_two == 2)) && all_of((one_two == 1) | (one_two == 2)));
static_assert(((one_two != 1) & (one_two != 2)) && !any_of((one_two != 1) & (one_two != 2)));

TEST(Type, IntegerExponentsKeepTheirValue) {
  EXPECT_EQ(pow(-1_h, 2049), -1);
  EXPECT_EQ(pow(-1_h, ULLONG_MAX), -1);
  EXPECT_EQ(pow(0.5_h, 1ULL << 63).bits(), 0);
  EXPECT_EQ(pow(half(0x3C01), 4097).bits(), 0x52D1);
  EXPECT_EQ(h16::op::pow(-1_h, 2049), -1);
  EXPECT_EQ(pow(half16x2(-1), h16::lanes<int>(2049, 100000)), half16x2(-1, 1));
  EXPECT_EQ(h16::op::pow(half16x2(-1), h16::lanes<unsigned>(UINT_MAX, 0)), half16x2(-1, 1));
  const half16 base = -1;
  EXPECT_EQ(pow(std::cref(base), 2049), -1);
  EXPECT_EQ(ldexp(1_h, ULLONG_MAX), Limits::infinity());
  EXPECT_EQ(compoundn(-0.5_h, ULLONG_MAX), 0);
}

TEST(Type, StdClassifiesAHalfAndNotItsFloat) {
  EXPECT_FALSE(std::isnormal(half(1)));
  EXPECT_EQ(std::fpclassify(half(1)), FP_SUBNORMAL);
  EXPECT_TRUE(std::signbit(-0.0_h) && std::isless(1_h, 2_h) && std::isnan(Limits::quiet_NaN()));
  using std::isless, std::isnormal;
  EXPECT_TRUE(isless(1_h, 2_h) && !isnormal(half(1)) && isnormal(0x1p-24F));
}

namespace program {

template <class T>
T relu(T x) {
  return x > 0 ? x : x / 8;
}
float sigmoid(float x) { return x; }

template <class T, class = void>
constexpr bool has_erf = false;
template <class T>
constexpr bool has_erf<T, std::void_t<decltype(erf(std::declval<T>()))>> = true;

TEST(Type, AProgramKeepsItsOwnFunctionsAndThoseOfStd) {
  static_assert(has_erf<half16x2> && !has_erf<std::vector<half16>>);
  using h16::sigmoid, program::sigmoid, std::clamp;
  EXPECT_EQ(relu(-8_h), -1);
  EXPECT_EQ(sigmoid(2.0), 2);
  const half16 high = 2;
  EXPECT_EQ(&clamp(3_h, 1_h, high), &high);
  EXPECT_EQ(clamp(3_h, 0, 1), 1);
}

}  // namespace program

TEST(Type, Limits) {
  static_assert(Limits::is_specialized && Limits::is_signed && Limits::is_iec559 && Limits::is_bounded);
  static_assert(!Limits::is_integer && !Limits::is_exact && !Limits::is_modulo);
  static_assert(Limits::has_infinity && Limits::has_quiet_NaN && Limits::has_signaling_NaN);
  static_assert(Limits::radix == 2 && Limits::digits == 11 && Limits::digits10 == 3 && Limits::max_digits10 == 5);
  static_assert(Limits::min_exponent == -13 && Limits::max_exponent == 16);
  static_assert(Limits::min_exponent10 == -4 && Limits::max_exponent10 == 4);
  static_assert(Limits::round_style == std::round_to_nearest && std::numeric_limits<const half16>::digits == 11);
  EXPECT_EQ(float{Limits::max()}, 65504);
  EXPECT_EQ(float{Limits::lowest()}, -65504);
  EXPECT_EQ(float{Limits::min()}, 0x1p-14F);
  EXPECT_EQ(float{Limits::denorm_min()}, 0x1p-24F);
  EXPECT_EQ(float{Limits::epsilon()}, 0x1p-10F);
  EXPECT_EQ(float{Limits::round_error()}, 0.5F);
  EXPECT_EQ(float{Limits::infinity()}, HUGE_VALF);
  EXPECT_TRUE(isnan(Limits::quiet_NaN()) && !issignaling(Limits::quiet_NaN()));
  EXPECT_TRUE(issignaling(Limits::signaling_NaN()));
}

TEST(Type, LiteralsRoundOnceFromTheirDigits) {
  EXPECT_EQ((1.5_h).bits(), 0x3E00);
  EXPECT_EQ((.1_h).bits(), 0x2E66);
  EXPECT_EQ((1._h).bits(), 0x3C00);
  EXPECT_EQ((-0.0_h).bits(), 0x8000);
  EXPECT_EQ((1'000.5_h).bits(), 0x63D1);
  EXPECT_EQ((6E-8_h).bits(), 0x0001);
  EXPECT_EQ((0X1.8P+1_h).bits(), 0x4200);
  EXPECT_EQ((0x10_h).bits(), 0x4C00);
  EXPECT_EQ((010_h).bits(), 0x4800);
  EXPECT_EQ((65519.999_h).bits(), 0x7BFF);
  EXPECT_EQ((1.00048828125_h).bits(), 0x3C00);
  EXPECT_EQ((1.00048828125000000000000000000000000000001_h).bits(), 0x3C01);
  EXPECT_EQ((0x1.0020000000000000000000000000000001p0_h).bits(), 0x3C01);
}

template <class T>
constexpr bool generic_code_keeps_the_type(T x = {}) {
  using std::abs, std::exp, std::fma, std::ldexp, std::max, std::pow;
  return std::conjunction_v<std::is_same<decltype(exp(x)), T>, std::is_same<decltype(abs(x)), T>,
                            std::is_same<decltype(pow(x, x)), T>, std::is_same<decltype(fma(x, x, x)), T>,
                            std::is_same<decltype(ldexp(x, 1)), T>, std::is_same<std::decay_t<decltype(max(x, x))>, T>>;
}
static_assert(generic_code_keeps_the_type<half16>() && generic_code_keeps_the_type<half16x2>());
static_assert(generic_code_keeps_the_type<float>());

TEST(Type, FunctionsAreFoundBesideThoseOfStd) {
  using namespace h16;
  using namespace std;
  EXPECT_EQ(exp(half(0x1F79)).bits(), 0x3C07);
  EXPECT_EQ(max(Limits::quiet_NaN(), 1_h).bits(), 0x3C00);
  EXPECT_TRUE(isnan(Limits::quiet_NaN()));
  EXPECT_EQ(sqrt(1 << 20), 1024.0);
  EXPECT_EQ(abs(-100000), 100000);
  EXPECT_EQ(max(2049, 1), 2049);
  EXPECT_EQ(floor(2049.5F), 2049.0F);
}

TEST(KnownFaults, Conversions) {
  EXPECT_EQ(half16(2047.5 - 0x1p-26).bits(), 0x67FF);
  EXPECT_EQ(half16(0x1.0000000000001p-25).bits(), 0x0001);
  EXPECT_EQ(half16(520.25F).bits(), 0x6010);
  EXPECT_EQ(h16::float2half_rn(0x1p-25F).bits(), 0x0000);
  EXPECT_EQ(half16(__builtin_bit_cast(float, 0x7F800001)).bits(), 0x7E00);
  EXPECT_EQ(float{half(1)}, 0x1p-24F);
  EXPECT_EQ(static_cast<int>(Limits::quiet_NaN()), 0);
  EXPECT_EQ(static_cast<int>(Limits::infinity()), INT_MAX);
  EXPECT_TRUE(static_cast<bool>(0.5_h));
  EXPECT_TRUE(static_cast<bool>(Limits::quiet_NaN()));
  EXPECT_FALSE(static_cast<bool>(-0.0_h));
}

TEST(KnownFaults, Functions) {
  EXPECT_EQ(fma(half(0x5D00), half(0x5802), half(0x0001)).bits(), 0x7903);
  EXPECT_EQ(exp(half(0x1F79)).bits(), 0x3C07);
  EXPECT_EQ(erf(half(0x1612)).bits(), 0x16D9);
  EXPECT_EQ(log(half(0x1D78)).bits(), 0xC53B);
  EXPECT_EQ(sigmoid(-12_h).bits(), 0x0067);
  EXPECT_EQ(softplus(12_h).bits(), 0x4A00);
  EXPECT_EQ(gelu_tanh(10.5_h).bits(), 0x4940);
  EXPECT_EQ(tanh(9_h).bits(), 0x3C00);
  EXPECT_EQ(tanh(4.5_h).bits(), 0x3BFF);
  EXPECT_EQ(exp2m1(12_h).bits(), 0x6C00);
  EXPECT_EQ(exp2(-25_h).bits(), 0x0000);
  EXPECT_EQ(silu(-Limits::infinity()).bits(), 0x8000);
  EXPECT_EQ(gelu(-100_h).bits(), 0x8000);
  EXPECT_EQ(rsqrt(-0.0_h).bits(), 0xFC00);
}

TEST(Apply, FunctionObjectsAlsoTakeSingleValues) {
  static_assert(h16::op::sqrt(9_h) == 3 && h16::op::sub(1_h, 3_h) == -2 && h16::op::fma(2_h, 3_h, 4_h) == 10);
  EXPECT_EQ(h16::op::exp2(half16x2(1_h, 3_h)).hi().bits(), (8_h).bits());
}

template <class Op, class... Rest>
void check_query(Op op, Rest... rest) {
  std::vector<half16> in(0x10000);
  for (std::size_t i = 0; i < in.size(); ++i) in[i] = half(static_cast<std::uint16_t>(i));
  std::vector<half16> out(in.size());
  h16::apply(op, in.data(), rest..., out.data(), in.size());
  for (const half16 x : in) ASSERT_EQ(out[x.bits()].bits(), half16(op(x, rest...)).bits()) << x.bits();
}

TEST(Apply, StoresTheAnswerOfAQueryAsAHalf) {
  check_query(h16::op::isless, 1_h);
  check_query(h16::op::fpclassify);
  check_query(h16::op::ilogb);
  check_query(h16::op::lround);
  check_query(h16::op::llrint);
}

half16 doubled(half16 x) { return x + x; }

TEST(Apply, TakesAnyCallable) {
  const std::vector<half16> in = {1, 2, 3};
  std::vector<half16> out(in.size());
  h16::apply(doubled, in.data(), out.data(), in.size());
  EXPECT_EQ(out, (std::vector<half16>{2, 4, 6}));
  h16::apply([](auto x, auto y) { return x * y + 1; }, in.data(), out.data(), out.data(), in.size());
  EXPECT_EQ(out, (std::vector<half16>{3, 9, 19}));
  int calls = 0;
  h16::apply([&](half16 x) { return x + 0 * ++calls; }, in.data(), out.data(), in.size());
  EXPECT_EQ(calls, 3);
}

TEST(Apply, StartsOnTheBestIsaAndKeepsItWhenAnotherIsRefused) {
  const h16::isa first = h16::active_isa();
  for (const h16::isa wanted : {h16::isa::scalar, h16::isa::avx2, h16::isa::avx512, h16::isa::neon}) {
    const h16::isa before = h16::active_isa();
    const bool accepted = h16::use_isa(wanted);
    EXPECT_EQ(h16::active_isa(), accepted ? wanted : before);
  }
  EXPECT_EQ(h16::active_isa(), first);
#ifdef __x86_64__
  EXPECT_EQ(h16::use_isa(h16::isa::avx2), __builtin_cpu_supports("avx2") != 0);
  EXPECT_FALSE(h16::use_isa(h16::isa::neon));
#endif
  EXPECT_TRUE(h16::use_isa(h16::isa::scalar));
  EXPECT_TRUE(h16::use_isa(first));
}

TEST(Apply, RunsInSeveralThreadsAtOnce) {
  constexpr std::size_t size = 10007;
  std::vector<std::vector<half16>> arrays(4, std::vector<half16>(size, 9));
  std::vector<std::thread> threads;
  threads.reserve(arrays.size());
  for (auto& array : arrays) threads.emplace_back([&] { h16::apply(h16::op::sqrt, array.data(), array.data(), size); });
  for (std::thread& thread : threads) thread.join();
  for (const auto& array : arrays) EXPECT_TRUE(array == std::vector<half16>(size, 3));
}

}  // namespace
