// What bfloat16 shares with half16: the type, its overloads, text and arrays. It also runs under FTZ and DAZ.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <half16/array.hpp>
#include <half16/quant.hpp>
#include <half16/text.hpp>
#include <sstream>
#include <unordered_set>

#include "formats/shared.hpp"
#include "support/bits.hpp"
#include "support/each_path.hpp"

namespace {

using namespace formats;
using namespace h16::literals;
using h16::bfloat16x2;
using h16::half16;
using std::is_same_v;
using support::bit_cast;

constexpr bfloat16 least = bfloat16::from_bits(1);

static_assert(sizeof(bfloat16) == 2 && alignof(bfloat16x2) == 4 && std::is_trivially_copyable_v<bfloat16x2>);
static_assert((1.00390625000000000001_bf).bits() == 0x3F81 && (1e38_bf).bits() == 0x7E96 && (257_bf).bits() == 0x4380);
static_assert((0x1p-133_bf).bits() == 1 && bfloat16((1LL << 40) + (1LL << 32) + 1).bits() == 0x5381);
static_assert(int(1e30_bf) == 0x7FFFFFFF && static_cast<long long>(0x1p62_bf) == 1LL << 62 && bool(least));

using Limits = std::numeric_limits<bfloat16>;
static_assert(Limits::digits == 8 && Limits::digits10 == 2 && Limits::max_digits10 == 4 && !Limits::is_iec559);
static_assert(Limits::min_exponent10 == -37 && Limits::max_exponent10 == 38 && Limits::max_exponent == 128);
static_assert(Limits::max().bits() == 0x7F7F && Limits::min().bits() == 0x80 && Limits::epsilon() == 0x1p-7F);

static_assert(!std::is_convertible_v<half16, bfloat16> && !std::is_convertible_v<bfloat16, half16> &&
              !std::is_convertible_v<bfloat16x2, h16::half16x2> && !std::is_convertible_v<float, bfloat16>);
static_assert(bfloat16(1.004_h).bits() == 0x3F80 && bfloat16(1.005_h).bits() == 0x3F81 && bfloat16(65504_h) == 65536);
static_assert(isinf(half16(65536_bf)) && half16(-least).bits() == 0x8000 && bfloat16(0x1p-24_h) == 0x1p-24F);
static_assert(bfloat16x2(h16::half16x2(1, 2)).hi() == 2 && h16::half16x2(bfloat16x2(1_h, 0.5F)).hi() == 0.5F);
static_assert(!std::is_invocable_v<std::plus<>, half16, bfloat16> &&
              !std::is_invocable_v<std::less<>, bfloat16, half16>);

static_assert(is_same_v<decltype(1_bf + 1), bfloat16> && is_same_v<decltype(1_bf + 1.0F), float>);
static_assert(256_bf + 1 == 256 && 257 > 256_bf && 256_bf < 257.0F && -1_bf < least);
static_assert(select(true, 1_bf, 2) == 1 && select(false, 2, 3_bf) == 3);
static_assert(select(bfloat16x2(1, 3) < 2, 5_bf, 6).bits() == bfloat16x2(5, 6).bits());
static_assert(!std::isnormal(least) && std::isless(0_bf, least) && h16::op::fmax(1_bf, 2) == 2);
static_assert((h16::bfloat16_accumulator(1e38_bf) + least + -1e38_bf).result().bits() == 1);

// Calls without a bfloat16 mean what they did.
static_assert(is_same_v<decltype(h16::exp(2)), half16>);
static_assert(is_same_v<decltype(h16::max(1, 2)), half16>);
static_assert(is_same_v<decltype(h16::select(true, 1, 2)), half16>);
static_assert(is_same_v<decltype(h16::to_string(2)), std::string>);

template <class T>
struct Reference {
  operator T() const { return value; }
  T value;
};

TEST(Bfloat16, HasEveryFormOfOperator) {
  bfloat16 x = 256;
  EXPECT_EQ((x += 1).bits(), 0x4380);
  EXPECT_EQ((x += 1.5F).bits(), 0x4381);
  EXPECT_EQ(float(x /= 2_bf), 129);
  EXPECT_EQ(float(x--), 129);
  EXPECT_EQ(float(++x), 129);
  bfloat16x2 pair(1, 2);
  ++(pair *= 2) -= 0.5;
  EXPECT_TRUE(-pair == bfloat16x2(-2.5, -4.5));
  volatile bfloat16 shared = 3;
  shared *= 2;
  EXPECT_EQ(float(shared++ + 1), 7);
  bfloat16 (*const function)(bfloat16) = h16::fabs;
  EXPECT_EQ(function(-least).bits(), 1);
  const Reference<bfloat16> two{2};
  EXPECT_EQ((-two * two + fabs(two) + pow(two, 2)).bits(), 0x4000);
}

TEST(Bfloat16, AnIntegerCountsAtItsExactValue) {
  EXPECT_EQ((1_bf / 257).bits(), 0x3B7F);
  EXPECT_EQ((Reference<bfloat16>{1} / 257).bits(), 0x3B7F);
  EXPECT_FALSE(256_bf == 257);
}

TEST(Bfloat16, KeepsItsSubnormalsBesideFloatsAndDoubles) {
  const volatile bfloat16 tiny = least;
  EXPECT_TRUE(tiny > 0.0F && 0.0 < tiny && tiny != 0.0L && -tiny < bit_cast<float>(0x80000001U));
  EXPECT_TRUE(tiny == 0x1p-133 && -0.0_bf == 0.0F && Limits::quiet_NaN() != 0.0 && !(Limits::quiet_NaN() >= 0.0F));
  EXPECT_EQ(tiny * 2.0, 0x1p-132);
  double total = 0;
  EXPECT_EQ(total += tiny, 0x1p-133);
  bfloat16 x = tiny;
  EXPECT_EQ((x *= 3.1F).bits(), 3);
}

TEST(Bfloat16, OutranksTheStandardsMinAndMax) {
  using std::clamp, std::max, std::min;
  EXPECT_EQ(min(Limits::quiet_NaN(), 1_bf).bits(), 0x3F80);
  EXPECT_EQ(max(-0.0_bf, 0_bf).bits(), 0);
  EXPECT_EQ(clamp(5_bf, 1_bf, 2_bf).bits(), 0x4000);
}

// The doubles are all normal, so that no flag touches them.
TEST(Bfloat16, ConvertsEveryValueAndMidpoint) {
  const auto value = [](int bits) { return std::ldexp(bits < 128 ? 2 * bits : 128 + bits % 128, bits / 128 - 134); };
  for (unsigned short bits = 0; bits < 0x7F80; ++bits) {
    const bfloat16 x = bfloat16::from_bits(bits);
    ASSERT_EQ(double(x), value(bits));
    ASSERT_EQ(bit_cast<unsigned>(float(x)), unsigned{bits} << 16);
    const double midpoint = (value(bits) + value(bits + 1)) / 2;
    const int expected[] = {bits, (bits + 1) & ~1, bits + 1};
    for (unsigned i = 0; i < 3; ++i) {
      ASSERT_EQ(bfloat16(bit_cast<float>((unsigned{bits} << 16) + 0x7FFF + i)).bits(), expected[i]);
      ASSERT_EQ(bfloat16(-bit_cast<double>(bit_cast<std::uint64_t>(midpoint) - 1 + i)).bits(), expected[i] | 0x8000);
    }
  }
  for (const unsigned nan : {0x7F800001U, 0xFFFFFFFFU}) EXPECT_TRUE(isnan(bfloat16(bit_cast<float>(nan))));
}

TEST(Bfloat16, PrintsReadsAndHashes) {
  EXPECT_EQ(to_string(least) + fmt::format(" {0} {0:.3e} {1:>5}", least, 0.1_bf), "9e-41 9e-41 9.184e-41   0.1");
  char text[16];
  for (const auto& [value, general] :
       {std::pair(2e5_bf, "199680"), std::pair(999424_bf, "1e+06"), std::pair(1003520_bf, "1.004e+06")}) {
    EXPECT_EQ(std::string(text, to_chars(text, text + sizeof text, value, std::chars_format::general).ptr), general);
  }
  std::stringstream stream;
  stream << least << " 1.00390625000000000001 -1e39";
  EXPECT_EQ(stream.str().substr(0, 11), "9.18355e-41");
  bfloat16 x{};
  EXPECT_TRUE((stream >> x).good() && x.bits() == 1);
  EXPECT_TRUE((stream >> x).good() && x.bits() == 0x3F81);
  EXPECT_TRUE((stream >> x).fail() && x.bits() == 0xFF7F);
  EXPECT_EQ((std::unordered_set<bfloat16>{0_bf, -0.0_bf, least}.size()), 2U);
  EXPECT_EQ((std::unordered_set<bfloat16x2>{{0, 1}, {-0.0_bf, 1}, {1, 0}}.size()), 2U);
}

using Bfloat16Arrays = OnEachPath;
HALF16_ON_EACH_PATH(Bfloat16Arrays);

TEST_P(Bfloat16Arrays, ApplyEqualsTheScalarCalls) {
  constexpr unsigned n = 9363;
  const std::vector<bfloat16> x = scattered(n, 7);
  const std::vector<bfloat16> y = scattered(n, 40503);
  std::vector<bfloat16> out(n);
  ASSERT_EQ(h16::apply(h16::fuse(Expression{}), x, y, out), h16::status::ok);
  EXPECT_EQ(bits_of(out.data(), n), bits_of_each(n, [&](std::size_t i) { return Expression{}(x[i], y[i]); }));
  h16::apply(h16::parallel, h16::op::mul, x.data(), 0.3_bf, out.data(), n);
  EXPECT_EQ(bits_of(out.data(), n), bits_of_each(n, [&](std::size_t i) { return x[i] * 0.3_bf; }));
  h16::apply([](bfloat16 a) { return half16(a); }, x.data(), out.data(), n);
  EXPECT_EQ(bits_of(out.data(), n), bits_of_each(n, [&](std::size_t i) { return bfloat16(half16(x[i])); }));
}

TEST_P(Bfloat16Arrays, ReductionsGiveTheTypeOfTheirElements) {
  const std::vector<bfloat16> x = {1e30_bf, 3, -1e30_bf};
  const auto* const cudas = reinterpret_cast<const __nv_bfloat16*>(x.data());
  EXPECT_EQ(h16::sum(x).bits(), 0x4040);
  EXPECT_EQ(h16::sum<half16>(cudas, 3).bits(), 0x4200);
  EXPECT_EQ(h16::mean(h16::parallel, x).bits(), 0x3F80);
  EXPECT_EQ(h16::mean<float>(x.data(), 3), 1);
  EXPECT_EQ(h16::dot(std::array{0_bf, 3_bf}.data(), cudas, 2).bits(), 0x4110);
  EXPECT_EQ(h16::dot<float>(x, std::array{1_bf, 2_bf, 1_bf}), 6.0F);
  EXPECT_FALSE(h16::dot(x, std::array{1_bf}).has_value());
  EXPECT_EQ(h16::sum<bfloat16>(std::array{65504_h, 65504_h}).bits(), 0x4800);
}

TEST_P(Bfloat16Arrays, QuantizeAndDequantizeRoundOnce) {
  constexpr unsigned n = 9363;
  const std::vector<bfloat16> x = scattered(n, 7);
  std::vector<short> q(n);
  std::vector<bfloat16> out(n);
  for (const float scale : scales) {
    ASSERT_EQ(h16::quant::quantize(x, q, scale, 1), h16::status::ok);
    for (unsigned i = 0; i < n; ++i) ASSERT_EQ(q[i], h16::quant::quantize<short>(x[i], scale, 1));
    for (unsigned i = 0; i < n; ++i) q[i] = static_cast<short>(int(i) - 4000);
    ASSERT_EQ(h16::quant::dequantize(q, out, scale, 0), h16::status::ok);
    EXPECT_EQ(bits_of(out.data(), n), bits_of_each(n, [&](std::size_t i) { return bfloat16(q[i] * double{scale}); }));
  }
}

}  // namespace
