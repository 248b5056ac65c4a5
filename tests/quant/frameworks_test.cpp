// The scalar functions against gemmlowp and known values, and the example's layer against the TFLite interpreter.
#include <gemmlowp/fixedpoint/fixedpoint.h>
#include <gtest/gtest.h>

#include <fstream>
#include <iterator>
#include <random>
#include <sstream>

#include "quant/formulas.hpp"
#include "quantized_dense/layer.hpp"

namespace {

using namespace h16::quant;
using h16::half16;
using h16::rounding;

constexpr bool gives(int x, multiplier m, int tflite, int upward, int to_nearest) {
  return multiply(x, m) == tflite && multiply(x, m, scheme::tflite) == tflite &&
         multiply(x, m, scheme::upward) == upward && multiply(x, m, scheme::to_nearest) == to_nearest;
}
static_assert(gives(-3, {1 << 30, 0}, -1, -1, -2));
static_assert(gives(-6, {1 << 30, -1}, -2, -1, -2));
static_assert(gives(7984, {1583594044, -9}, 12, 11, 11));
static_assert(gives(1 << 20, {1 << 30, 13}, INT32_MAX, INT32_MAX, INT32_MAX));
static_assert(gives(1 << 20, {1, 30}, 1 << 19, 1 << 19, 1 << 19));  // The shift alone overflows; the product does not.
static_assert(saturating_rounding_doubling_high_mul(INT32_MIN, INT32_MIN) == INT32_MAX);
static_assert(rounding_divide_by_pot(INT32_MIN, 32) == -1 && rounding_divide_by_pot(3, -2) == 12);
static_assert(requantize<std::uint8_t>(-6, {1 << 30, -1}, 10) == 8);
static_assert(requantize<std::int16_t>(INT32_MAX, {INT32_MAX, 1}, INT32_MAX) == INT16_MAX);
static_assert(quantize_multiplier(0.75)->significand == 3 << 29);

static_assert(quantize<std::int8_t>(2.25F, 0.3F, 0) == 7);  // The reciprocal gives 8.
static_assert(quantize<std::int8_t>(half16(2.5F), 1, 0) == 3);
static_assert(quantize<std::int8_t>(2.5F, 1, 0, rounding::nearest_even) == 2);
static_assert(quantize<std::uint8_t>(half16::from_bits(0x7E00), 1, 77) == 77);
static_assert(quantize<std::int8_t>(5, 0, 1000) == 127);
static_assert(dequantize(std::int8_t{-5}, 0.25F, 3).bits() == 0xC000);
static_assert(dequantize<float>(std::uint8_t{200}, 0.5F, 128) == 36);
static_assert(dequantize<double>(INT32_MAX, 3, INT32_MIN) == 3 * 4294967295.0);
static_assert(dequantize(1, -1, 0).bits() == 0x7E00);

// 0, the powers of two and their neighbours, with both signs.
std::vector<int> edge_values() {
  std::vector<int> values{INT32_MIN, INT32_MIN + 1, INT32_MAX - 1, INT32_MAX};
  for (int bit = 0; bit < 31; ++bit) {
    for (const int offset : {-1, 0, 1}) values.insert(values.end(), {(1 << bit) + offset, -(1 << bit) - offset});
  }
  return values;
}

// Of every size, and often with trailing zeros, which make ties.
int any_int(std::mt19937_64& random) {
  const std::uint64_t bits = random();
  return static_cast<int>(bits << (bits >> 32 & 15) * (bits >> 36 & 1)) >> (bits >> 40 & 31) * (bits >> 45 & 1);
}

// TFLite's MultiplyByQuantizedMultiplier is this composition.
int gemmlowp_multiply(int shifted_x, multiplier m) {
  return gemmlowp::RoundingDivideByPOT(gemmlowp::SaturatingRoundingDoublingHighMul(shifted_x, m.significand),
                                       std::max(-m.shift, 0));
}

bool equals_gemmlowp(int a, int b, int shift) {
  const std::int64_t shifted = a * (std::int64_t{1} << std::max(shift, 0));
  const bool overflows = shifted != static_cast<int>(shifted);
  return saturating_rounding_doubling_high_mul(a, b) == gemmlowp::SaturatingRoundingDoublingHighMul(a, b) &&
         rounding_divide_by_pot(a, std::abs(shift)) == gemmlowp::RoundingDivideByPOT(a, std::abs(shift)) &&
         multiply(a, {b, shift}) == (overflows ? formulas::multiply(a, {b, shift}, subject::tflite)
                                               : gemmlowp_multiply(static_cast<int>(shifted), {b, shift}));
}

TEST(Gemmlowp, AgreesOnEveryPairOfEdgeValues) {
  const std::vector<int> values = edge_values();
  for (const int a : values) {
    for (const int b : values) {
      for (int shift = -31; shift <= 30; ++shift) {
        if (!equals_gemmlowp(a, b, shift)) FAIL() << a << ", {" << b << ", " << shift << "}";
      }
    }
  }
}

TEST(Gemmlowp, AgreesOnFiveMillionSeededInputs) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < 5'000'000; ++i) {
    const int a = any_int(random);
    const int b = any_int(random);
    const int shift = i % 62 - 31;
    if (!equals_gemmlowp(a, b, shift)) FAIL() << a << ", {" << b << ", " << shift << "}";
  }
}

TEST(Gemmlowp, AgreesWithArraysOnTwoMillionSeededInputs) {
  constexpr std::size_t channels = 500;
  constexpr std::size_t rows = 4000;
  std::mt19937_64 random(2);  // NOLINT(bugprone-random-generator-seed)
  std::vector<multiplier> multipliers(channels);
  for (multiplier& m : multipliers) m = {(any_int(random) & INT32_MAX) | 1 << 30, -static_cast<int>(random() % 32)};
  std::vector<int> in(rows * channels);
  for (std::size_t i = 0; i < in.size(); ++i)
    in[i] = any_int(random) >> std::max(23 + multipliers[i % channels].shift, 0);

  std::vector<std::int8_t> out(in.size());
  ASSERT_EQ(requantize(in.data(), out.data(), channels_last(rows, channels), multipliers.data(), 3), status::ok);
  for (std::size_t i = 0; i < in.size(); ++i) {
    if (out[i] != std::clamp(gemmlowp_multiply(in[i], multipliers[i % channels]) + 3, -128, 127)) FAIL() << i;
  }
}

// Arrays this large take another loop, whose stores go around the cache.
TEST(Gemmlowp, AgreesWithAnArrayOfFortyMegabytes) {
  constexpr multiplier m{1583594044, -16};
  std::vector<int> in(8'000'003);
  for (std::size_t i = 0; i < in.size(); ++i) in[i] = static_cast<int>(i * 2654435761U) >> 7;
  std::vector<std::int8_t> out(in.size());
  ASSERT_EQ(requantize(in.data(), out.data(), in.size(), m, 3), status::ok);
  for (std::size_t i = 0; i < in.size(); ++i) {
    if (out[i] != std::clamp(gemmlowp_multiply(in[i], m) + 3, -128, 127)) FAIL() << i;
  }
}

TEST(FixedPoint, FollowsTheFormulasBeyondTheRangeOfGemmlowp) {
  const std::vector<int> values = edge_values();
  std::vector<int> exponents = values;
  for (int exponent = -70; exponent <= 70; ++exponent) exponents.push_back(exponent);
  for (const int x : values) {
    for (const int e : exponents) {
      ASSERT_EQ(rounding_divide_by_pot(x, e), formulas::saturate(formulas::away(x, e))) << x << ", " << e;
      for (const int significand : {INT32_MIN, -3, 1, 1 << 30, INT32_MAX}) {
        const auto right = [&](int how) { return formulas::multiply(x, {significand, e}, how); };
        if (!gives(x, {significand, e}, right(subject::tflite), right(subject::up_once), right(subject::away_once))) {
          FAIL() << x << ", {" << significand << ", " << e << "}";
        }
      }
    }
  }
}

std::string text_of(std::optional<multiplier> m) {
  return m ? std::to_string(m->significand) + " " + std::to_string(m->shift) : "empty";
}

TEST(QuantizeMultiplier, GivesKnownValues) {
  const std::pair<double, const char*> rows[] = {
      {0.0, "0 0"},
      {-0.0, "0 0"},
      {0x1p-1074, "0 0"},
      {0.5, "1073741824 0"},
      {1, "1073741824 1"},
      {0.5 + 0x1p-32, "1073741825 0"},
      {1 - 0x1p-32, "1073741824 1"},
      {0x1p-32, "1073741824 -31"},
      {0x1p-32 - 0x1p-64, "1073741824 -31"},
      {0x1p-32 - 0x1p-63, "0 0"},
      {0x1p30 - 0.5, "2147483647 30"},
      {0x1p30 - 0.25, "empty"},
      {-0x1p-1074, "empty"},
      {-1, "empty"},
      {HUGE_VAL, "empty"},
      {std::nan(""), "empty"},
  };
  for (const auto& [factor, right] : rows) EXPECT_EQ(text_of(quantize_multiplier(factor)), right) << factor;
}

TEST(QuantizeMultiplier, RoundsWhatFrexpGives) {
  std::mt19937_64 random(3);  // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < 100'000; ++i) {
    const double factor =
        std::ldexp(static_cast<double>(random() >> (11 + i % 22) | 1ULL << (52 - i % 22)), i % 22 - 84 + i % 61);
    int shift = 0;
    const auto significand = static_cast<int>(std::llround(std::ldexp(std::frexp(factor, &shift), 31)));
    const multiplier m = quantize_multiplier(factor).value_or(multiplier{});
    ASSERT_EQ(std::pair(m.significand, m.shift), std::pair(significand, shift)) << factor;
  }
}

TEST(Status, EachHasItsOwnDescription) {
  const std::pair<status, const char*> rows[] = {{status::ok, "ok"},
                                                 {status::bad_scale, "scale"},
                                                 {status::bad_shift, "shift"},
                                                 {status::bad_zero_point, "zero point"},
                                                 {status::bad_layout, "layout"},
                                                 {status::null_pointer, "null"}};
  for (const auto& [s, word] : rows) EXPECT_NE(std::string(describe(s)).find(word), std::string::npos) << word;
}

TEST(Status, NamesAModeThatIsOutOfRange) {
  const float real = 2.25F;
  const int sum = 1000;
  std::int8_t q = 7;
  EXPECT_EQ(quantize(&real, &q, 1, 1, 0, static_cast<h16::rounding>(5)), status::bad_rounding);
  EXPECT_EQ(requantize(&sum, &q, 1, {1 << 30, 0}, 0, static_cast<scheme>(-1)), status::bad_rounding);
  EXPECT_EQ(q, 7);
  EXPECT_EQ(quantize<std::int8_t>(real, 1, 0, static_cast<h16::rounding>(5)), 2);
}

TEST(Dequantize, GivesZeroBackWithTheScaleOfAZeroTensor) {
  EXPECT_EQ(dequantize(quantize<std::int8_t>(0, 0, 3), 0, 3).bits(), 0);
}

// The line of tflite_outputs.txt that starts with this name.
template <class T>
std::vector<T> recorded(const std::string& name) {
  std::ifstream file(HALF16_TFLITE_OUTPUTS);
  for (std::string first, rest; file >> first && std::getline(file, rest);) {
    if (first != name) continue;
    std::istringstream numbers(rest);
    std::vector<T> values;
    for (double value = 0; numbers >> value;) values.push_back(static_cast<T>(value));
    return values;
  }
  throw std::runtime_error("no " + name + " in " HALF16_TFLITE_OUTPUTS);
}

void expect_only_this_scheme_matches(const std::string& kernel, scheme matching) {
  const dense::Layer layer{{recorded<float>("input_scale").at(0), recorded<int>("input_zero_point").at(0)},
                           {recorded<float>("output_scale").at(0), recorded<int>("output_zero_point").at(0)},
                           recorded<float>("weight_scales"),
                           recorded<std::int8_t>("weights"),
                           recorded<int>("biases")};
  const std::vector<half16> inputs = recorded<half16>("inputs");
  const auto quantized_outputs = recorded<std::int8_t>(kernel + ".quantized_outputs");

  const dense::Stages stages = dense::run(layer, inputs, matching);
  EXPECT_EQ(stages.quantized_inputs, recorded<std::int8_t>(kernel + ".quantized_inputs"));
  EXPECT_EQ(stages.quantized_outputs, quantized_outputs);
  // The layer's output scale has two significant bits, so half16 holds TFLite's float outputs exactly.
  EXPECT_EQ(std::vector<float>(stages.outputs.begin(), stages.outputs.end()), recorded<float>(kernel + ".outputs"));

  for (const scheme other : {scheme::tflite, scheme::upward, scheme::to_nearest}) {
    EXPECT_EQ(dense::run(layer, inputs, other).quantized_outputs == quantized_outputs, other == matching);
  }
}

TEST(TfliteReferenceKernels, ConvolutionRoundsTwice) { expect_only_this_scheme_matches("CONV_2D", scheme::tflite); }

TEST(TfliteReferenceKernels, FullyConnectedRoundsOnceAndTiesAway) {
  expect_only_this_scheme_matches("FULLY_CONNECTED", scheme::to_nearest);
}

}  // namespace
