// quantize, dequantize and requantize against their formulas, in every form and on every path that the subject has.
#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "quant/problem.hpp"
#include "support/bits.hpp"
#include "support/each_path.hpp"
#include "support/guarded.hpp"

namespace {

using namespace problem;
using subject::Multiplier;

constexpr Type quantized_types[] = {Type::int8, Type::uint8, Type::int16};
constexpr Type real_types[] = {Type::float16, Type::float32};

constexpr std::uint32_t sign = 0x80000000;
constexpr std::uint32_t infinity = 0x7F800000;
constexpr std::uint32_t bad_scales[] = {0, sign, sign | 1, 0xBF800000, infinity, sign | infinity, 0x7FC00000, ~0U};
// Around the bounds of the subnormals and of the scales that SIMD takes, 1, and the largest.
constexpr std::uint32_t edge_scales[] = {1,          0x00400001, 0x00800000, 0x01000000, 0x017FFFFF,
                                         0x01800000, 0x3F800000, 0x4B000000, 0x7F7FFFFF};
constexpr std::uint32_t edge_floats[] = {0,          1,          0x007FFFFF, 0x00800000, 0x3EFFFFFF, 0x3F000000,
                                         0x3FC00000, 0x4AFFFFFF, 0x4B400000, 0x4BC00000, 0x4F000000, 0x5F000000,
                                         0x7F7FFFFF, infinity,   0x7F800001, 0x7FFFFFFF};

std::uint32_t bits_of(double x) { return support::bits_of(static_cast<float>(x)); }

// Every pair of types, with the rounding that suits SIMD.
std::vector<Problem> every_kind() {
  std::vector<Problem> kinds;
  for (const Type q : quantized_types) {
    kinds.push_back({Type::int32, q, static_cast<int>(q)});
    for (const Type real : real_types) {
      kinds.push_back({real, q, subject::nearest_away});
      kinds.push_back({q, real});
    }
  }
  return kinds;
}

class Quant : public OnEachPath {
 protected:
  std::uint32_t any_bits() { return static_cast<std::uint32_t>(random_()); }
  int between(int low, int high) { return low + static_cast<int>(any_bits() % static_cast<unsigned>(high - low + 1)); }
  int any_of(Type q) { return between(lowest(q), highest(q)); }
  std::uint32_t near(std::uint32_t bits) { return bits + static_cast<std::uint32_t>(between(-1, 1)); }
  std::uint32_t scale_between(int low_exponent, int high_exponent) {
    return static_cast<std::uint32_t>(between(low_exponent + 127, high_exponent + 127)) << 23 | any_bits() >> 9;
  }
  // Often with few digits, so that there are exact ties.
  std::int32_t full_significand() { return (1 << 30 | between(0, (1 << 30) - 1)) & -(1 << between(0, 30)); }

  // Gives the problem this layout, different parameters in each channel, and inputs that mostly stay in range.
  Problem filled(Problem p, Form form, std::size_t outer, std::size_t channels, std::size_t inner) {
    p.form = form;
    p.outer = outer;
    p.inner = inner;
    for (std::size_t c = 0; c < channels; ++c) {
      p.scales.push_back(scale_between(-4, -2));
      p.multipliers.push_back({full_significand(), between(-6, -4)});
      p.zero_points.push_back(any_of(p.quantized()));
    }
    for (std::size_t i = 0; i < outer * channels * inner; ++i) {
      p.in.push_back(p.from == Type::float32   ? scale_between(-2, 2) | (any_bits() & sign)
                     : p.from == Type::float16 ? 0x3400 + (any_bits() & 0x8FFF)
                                               : static_cast<std::uint32_t>(between(-2000, 2000)));
    }
    return p;
  }

  // For a problem in which each element is a channel.
  static std::string fault_in_arrays_or_scalars(Problem p) {
    p.form = Form::per_channel;
    const std::string fault = first_fault(p);
    p.form = Form::scalar;
    return fault.empty() ? first_fault(p) : fault;
  }

  // An input whose product with m lies at or beside a tie in Q's range, or an edge of int32.
  std::uint32_t hard_input(Multiplier m, Type q) {
    if (between(0, 7) == 0) return near(any_bits() & sign) << between(0, 1) * between(0, 31);
    if (between(0, 7) == 0) return any_bits();
    const double tie = (between(-highest(q), highest(q)) >> between(0, 8)) + 0.5;
    const double x = std::ldexp(tie, 31 - m.shift) / std::max(m.significand, 1);
    return near(static_cast<std::uint32_t>(static_cast<std::int32_t>(std::clamp(x, -0x1p31, 0x1p31 - 1))));
  }

  static void expect_rejected(const Arrays& arrays, Status cause) {
    EXPECT_STREQ(describe(subject::run(arrays.call)), describe(cause));
    EXPECT_EQ(arrays.out, std::vector<char>(arrays.out.size(), unwritten));
  }

 private:
  std::mt19937 random_{16};  // NOLINT(bugprone-random-generator-seed)
};

HALF16_ON_EACH_PATH(Quant);

TEST_P(Quant, QuantizesEveryHalf) {
  for (const auto& [q, scale, zero_point] : {std::tuple{Type::int8, 0.09375, -7}, std::tuple{Type::int16, 0.3, 1001}}) {
    Problem p{Type::float16, q};
    p.in.resize(p.inner = 1 << 16);
    std::iota(p.in.begin(), p.in.end(), 0);
    p.scales = {bits_of(scale)};
    p.zero_points = {zero_point};
    for (const int mode : {subject::nearest_even, subject::nearest_away}) {
      p.method = mode;
      EXPECT_EQ(first_fault(p), "");
    }
  }
}

TEST_P(Quant, QuantizesFloatsBesideEveryKindOfBoundary) {
  for (const Type q : quantized_types) {
    for (int mode = subject::nearest_even; mode <= subject::downward; ++mode) {
      Problem p{Type::float32, q, mode};
      for (int i = 0; i < 1500; ++i) {
        p.scales.push_back(scale_between(-124, 110) & ~0U << between(0, 23));
        p.zero_points.push_back(any_of(q));
        const double boundary = between(2 * lowest(q) - 4, 2 * highest(q) + 4) / 2.0 - p.zero_points.back();
        p.in.push_back(near(bits_of(boundary * value_of(p.scales.back(), Type::float32))));
      }
      EXPECT_EQ(fault_in_arrays_or_scalars(p), "");
    }
  }
}

// One scale for a whole array lets a path divide by way of its reciprocal.
TEST_P(Quant, QuantizesBesideTiesByOneScale) {
  for (int i = 0; i < 200; ++i) {
    Problem p{Type::float32, Type::int16, i % 2 == 0 ? subject::nearest_even : subject::nearest_away};
    const std::uint32_t scale = scale_between(-64, 64);
    p.scales = {i % 3 == 0 ? scale | 0x7FFFFF : scale & ~0U << between(0, 23)};
    p.zero_points = {between(-9, 9)};
    for (p.inner = 0; p.inner < 600; ++p.inner) {
      const double tie = (any_of(Type::int16) >> between(0, 15)) + 0.5;
      p.in.push_back(near(bits_of(tie * value_of(p.scales[0], Type::float32))));
    }
    EXPECT_EQ(first_fault(p), "");
  }
}

TEST_P(Quant, QuantizesEdgeFloatsByEdgeScales) {
  for (const Type q : quantized_types) {
    for (int mode = subject::nearest_even; mode <= subject::downward; ++mode) {
      for (const std::uint32_t scale : edge_scales) {
        Problem p{Type::float32, q, mode};
        for (const std::uint32_t x : edge_floats) p.in.insert(p.in.end(), {x, x | sign});
        p.inner = p.in.size();
        p.scales = {scale};
        p.zero_points = {any_of(q)};
        EXPECT_EQ(first_fault(p), "");
      }
    }
  }
}

TEST_P(Quant, DequantizesEveryValue) {
  for (const Type q : quantized_types) {
    for (const Type real : real_types) {
      Problem p{q, real};
      p.in.resize(p.inner = std::size_t{1} << 8 * size_of(q));
      std::iota(p.in.begin(), p.in.end(), 0);
      std::vector<std::uint32_t> scales{bits_of(1.3)};
      if (q != Type::int16) {
        scales.insert(scales.end(), std::begin(edge_scales), std::end(edge_scales));
        scales.insert(scales.end(), {bits_of(0x1p-25), bits_of(3e-9), bits_of(511.9)});
      }
      for (const std::uint32_t scale : scales) {
        p.scales = {scale};
        p.zero_points = {q == Type::int16 ? -32768 : any_of(q)};
        EXPECT_EQ(first_fault(p), "");
      }
    }
  }
}

TEST_P(Quant, DequantizeRoundsOnceBesideTheMidpointsOfHalf) {
  for (const Type q : quantized_types) {
    Problem p{q, Type::float16};
    int wrong_through_float = 0;
    for (int i = 0; i < 3000; ++i) {
      const int value = any_of(q);
      p.in.push_back(static_cast<std::uint32_t>(value));
      p.zero_points.push_back(any_of(q));
      const int steps = std::max(std::abs(value - p.zero_points.back()), 1);
      const auto below = static_cast<std::uint32_t>(between(0, 0x7BFF));
      const double above = std::min(value_of(below + 1, Type::float16), 65536.0);
      p.scales.push_back(bits_of((value_of(below, Type::float16) + above) / 2 / steps));

      const double exact = steps * value_of(p.scales.back(), Type::float32);
      const double twice = formulas::round_to(formulas::round_to(exact, formulas::binary32), formulas::binary16);
      wrong_through_float += twice != formulas::round_to(exact, formulas::binary16) ? 1 : 0;
    }
    ASSERT_GT(wrong_through_float, 500) << "these inputs would not show a second rounding";
    EXPECT_EQ(fault_in_arrays_or_scalars(p), "");
  }
}

TEST_P(Quant, RequantizesBesideTiesAtEveryShift) {
  for (const Type q : quantized_types) {
    for (int scheme = subject::tflite; scheme <= subject::away_once; ++scheme) {
      for (int shift = -31; shift <= 30; ++shift) {
        for (const int significand :
             {full_significand(), shift % 2 == 0 ? INT32_MAX : between(0, 3) << between(0, 12)}) {
          Problem p{Type::int32, q, scheme};
          p.multipliers = {{significand, shift}};
          p.zero_points = {any_of(q)};
          p.in = {0, 1, ~0U, sign, ~sign};
          while (p.in.size() < 32) p.in.push_back(hard_input(p.multipliers[0], q));
          p.inner = p.in.size();
          ASSERT_EQ(first_fault(p), "");
        }
      }
    }
  }
}

TEST_P(Quant, RequantizesWithMixedShifts) {
  for (const Type q : quantized_types) {
    for (int scheme = subject::tflite; scheme <= subject::away_once; ++scheme) {
      for (const int greatest_shift : {-1, 30}) {
        Problem p{Type::int32, q, scheme};
        p.zero_points = {any_of(q)};
        for (int i = 0; i < 2000; ++i) {
          const int shift = between(-31, greatest_shift);
          p.multipliers.push_back({i % 50 == 0 ? 0 : full_significand() >> (shift < 0 ? between(0, 2) : 0), shift});
          p.in.push_back(hard_input(p.multipliers.back(), q));
        }
        EXPECT_EQ(fault_in_arrays_or_scalars(p), "");
      }
    }
  }
}

TEST_P(Quant, ScalarsTakeAnyArguments) {
  constexpr int extremes[] = {INT32_MIN, INT32_MIN + 1, -65, -33, -32, -1, 0, 1, 31, 32, 63, 64, INT32_MAX};
  const auto extreme = [&] { return extremes[any_bits() % std::size(extremes)]; };
  for (Problem p : every_kind()) {
    p.form = Form::scalar;
    for (int i = 0; i < 600; ++i) {
      p.in.push_back(i % 3 == 0 ? static_cast<std::uint32_t>(extreme()) : any_bits());
      p.scales.push_back(i % 4 == 0 ? bad_scales[any_bits() % std::size(bad_scales)] : any_bits() >> between(0, 12));
      p.multipliers.push_back({i % 2 == 0 ? extreme() : between(-999, 999), i % 5 == 0 ? extreme() : between(-40, 40)});
      p.zero_points.push_back(is_real(p.to) ? between(-(1 << 28), 1 << 28) >> between(0, 28) : extreme());
    }
    for (p.method = 0; p.method < (is_real(p.from) ? 5 : is_real(p.to) ? 1 : 3); ++p.method) {
      p.zero_points[0] = p.method * 30;
      EXPECT_EQ(first_fault(p), "");
    }
  }
}

TEST_P(Quant, GivesEachElementItsChannelInAnyLayout) {
  // Periods that are short, that fill a tile or straddle tiles, and channels long enough for a loop of their own.
  constexpr std::size_t layouts[][3] = {{1, 1, 1},    {1, 1, 70},   {700, 3, 1}, {23, 64, 1}, {3, 513, 1},
                                        {2, 1024, 1}, {2, 1061, 1}, {1, 131, 9}, {2, 5, 255}, {9, 7, 5},
                                        {1, 3, 32},   {1, 4, 77},   {2, 2, 257}, {0, 3, 4},   {3, 2, 0}};
  std::size_t turn = 0;
  for (const Problem& kind : every_kind()) {
    for (const auto& [outer, channels, inner] : layouts) {
      // The walk is the same for all kinds, so they share out the long layouts.
      if (++turn % 4 != 0 && outer * channels * inner > 400) continue;
      EXPECT_EQ(first_fault(filled(kind, Form::per_channel, outer, channels, inner)), "");
    }
  }
}

TEST_P(Quant, TakesNullZeroPointsAsZeros) {
  for (const Problem& kind : every_kind()) {
    if (kind.from == Type::int32) continue;
    Problem p = filled(kind, Form::per_channel, 2, 3, 11);
    p.zero_points.clear();
    EXPECT_EQ(first_fault(p), "");
  }
}

TEST_P(Quant, TouchesNothingOutsideItsArrays) {
  Guarded<char> in;
  Guarded<char> out;
  for (const Problem& kind : every_kind()) {
    for (const std::size_t n : {0U, 1U, 3U, 15U, 16U, 17U, 31U, 32U, 33U, 66U, 95U}) {
      for (const Edge edge : {Edge::start, Edge::end}) {
        for (const Problem& p : {filled(kind, Form::per_tensor, 1, 1, n), filled(kind, Form::per_channel, n, 2, 1)}) {
          Arrays arrays(p);
          arrays.call.in = in.place(arrays.in, edge);
          arrays.call.out = out.place(arrays.out, edge);
          ASSERT_EQ(first_fault(p, arrays.call), "");
          ASSERT_TRUE(out.surroundings_are_intact());
        }
      }
    }
  }
}

TEST_P(Quant, ReportsBadParametersAndWritesNothing) {
  for (const Problem& kind : every_kind()) {
    for (const Problem& good : {filled(kind, Form::per_tensor, 1, 1, 70), filled(kind, Form::per_channel, 1, 70, 1)}) {
      for (const int zero_point : {lowest(good.quantized()) - 1, highest(good.quantized()) + 1, INT32_MIN}) {
        Problem p = good;
        (p.from == Type::int32 ? p.zero_points.front() : p.zero_points.back()) = zero_point;
        expect_rejected(Arrays(p), Status::bad_zero_point);
      }
      Problem p = good;
      if (p.from == Type::int32) {
        for (const Multiplier m : {Multiplier{-1, 0}, {INT32_MIN, -3}, {1 << 30, 31}, {1 << 30, -32}, {0, INT32_MIN}}) {
          p.multipliers.back() = m;
          expect_rejected(Arrays(p), m.significand < 0 ? Status::bad_scale : Status::bad_shift);
        }
      } else {
        for (const std::uint32_t scale : bad_scales) {
          p.scales.back() = scale;
          expect_rejected(Arrays(p), Status::bad_scale);
        }
      }
    }
  }
}

TEST_P(Quant, ReportsTheFirstOfSeveralFaults) {
  Problem p = filled({Type::float16, Type::int8}, Form::per_channel, 1, 200, 1);
  p.zero_points[63] = 128;
  p.scales[64] = p.scales[199] = 0;
  expect_rejected(Arrays(p), Status::bad_zero_point);
}

TEST_P(Quant, ReportsNullArraysAndImpossibleLayouts) {
  for (const Problem& kind : every_kind()) {
    const Problem p = filled(kind, Form::per_channel, 2, 4, 2);
    const auto expect_rejected_after = [&](void (*spoil)(subject::Call&), Status cause) {
      Arrays arrays(p);
      spoil(arrays.call);
      expect_rejected(arrays, cause);
    };
    expect_rejected_after([](subject::Call& call) { call.in = nullptr; }, Status::null_pointer);
    expect_rejected_after([](subject::Call& call) { call.out = nullptr; }, Status::null_pointer);
    expect_rejected_after(
        [](subject::Call& call) {
          call.scales = nullptr;
          call.multipliers = nullptr;
        },
        Status::null_pointer);
    expect_rejected_after([](subject::Call& call) { call.outer = SIZE_MAX / 8 + 1; }, Status::bad_layout);
  }
}

}  // namespace
