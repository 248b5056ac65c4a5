// Constant evaluation has arithmetic of its own. It must give the bits of run time, which other tests hold to MPFR.
// Compilers take half a millisecond a call, so this is a sample. The portable cell runs the same code on every input.
#include <gtest/gtest.h>

#include <array>
#include <utility>

#include "host/calls.hpp"
#include "reference/binary16.hpp"
#include "reference/hardest_cases.hpp"

namespace {

using calls::ScalarRow;
using reference::Bits;

constexpr auto specials = reference::special_values();

// Each block is one constant expression, small enough for the compilers' default limits.
constexpr std::size_t block_size = 64;
using Block = std::array<ScalarRow, block_size>;

// A block of special values, and then evenly spread inputs.
struct OneArgument {
  static constexpr std::size_t stride = 1021;
  static constexpr std::size_t blocks = 1 + reference::all_halves / stride / block_size;

  static constexpr Block arguments(std::string_view, std::size_t block) {
    Block rows{};
    for (std::size_t i = 0; i < block_size; ++i) {
      rows[i].x_bits =
          block == 0 ? specials[i % specials.size()] : static_cast<Bits>(((block - 1) * block_size + i) * stride);
    }
    return rows;
  }
};

// A block of special values, and one of scattered bits.
struct SeveralArguments {
  static constexpr std::size_t blocks = 2;

  static constexpr Block arguments(std::string_view, std::size_t block) {
    Block rows{};
    for (std::size_t i = 0; i < block_size; ++i) {
      const auto pick = [&](std::size_t factor) {
        const std::size_t hash = (i + 1) * factor;
        return block == 0 ? specials[(hash >> 8) % specials.size()] : static_cast<Bits>(hash >> 8);
      };
      rows[i] = {pick(2654435761U), pick(2246822519U), pick(3266489917U), static_cast<long long>(i) - 32};
    }
    return rows;
  }
};

// These take the slow, exact branch of a kernel that has one.
struct HardestCases {
  static constexpr std::size_t blocks = 1;

  static constexpr Block arguments(std::string_view name, std::size_t) {
    Block rows{};
    std::size_t count = 0;
    for (const reference::HardCase& hard : reference::hardest_cases) {
      if (count == block_size || hard.function.size() != name.size() || hard.function != name) continue;
      rows[count++] = {hard.x, static_cast<Bits>(hard.other), 0, hard.other};
    }
    return rows;
  }
};

template <class Call>
constexpr Block evaluated(Block rows) {
  for (ScalarRow& row : rows) Call::run(row);
  return rows;
}

template <class Arguments, class Call, std::size_t block>
constexpr Block constant_block = evaluated<Call>(Arguments::arguments(Call::name, block));

void check_block(const char* name, const Block& constants, void (*run)(ScalarRow&)) {
  for (const ScalarRow& constant : constants) {
    ScalarRow row = constant;
    run(row);
    ASSERT_TRUE(reference::matches(constant.value, row.value) && reference::matches(constant.second, row.second) &&
                constant.integer == row.integer)
        << std::hex << name << " of " << row.x_bits << ", " << row.y_bits << ", " << row.z_bits << ", " << row.n_value
        << " is " << constant.value << ", " << constant.second << ", " << constant.integer << " at compile time, and "
        << row.value << ", " << row.second << ", " << row.integer << " at run time";
  }
}

template <class Arguments, class Call, std::size_t... blocks>
void check_call(std::index_sequence<blocks...>) {
  for (const Block* constants : {&constant_block<Arguments, Call, blocks>...}) {
    check_block(Call::name, *constants, Call::template run<ScalarRow>);
  }
}

template <class Arguments, class... Calls>
void check(calls::List<Calls...>) {
  (check_call<Arguments, Calls>(std::make_index_sequence<Arguments::blocks>{}), ...);
}

// Exact ties go to the even neighbour: 7^3 is 343, 7! is 5040, 63^2 is 3969, 15^3 is 3375, and the hypotenuses are 275
// and 2575.
#if defined(HALF16_TEST_BFLOAT16)
using h16::bfloat16;
static_assert(pow(bfloat16(7), 3) == 344 && compoundn(bfloat16(6), 3) == 344 && tgamma(bfloat16(8)) == 5056);
static_assert(hypot(bfloat16(165), bfloat16(220)) == 276);
static_assert(exp2(bfloat16(-134)).bits() == 0);
// Even double lands on a midpoint here, and these are no ties.
static_assert(silu(bfloat16::from_bits(1)).bits() == 1 && gelu(bfloat16::from_bits(1)).bits() == 1);
static_assert(atan2(bfloat16::from_bits(0x26), 4).bits() == 9);
static_assert(log(bfloat16::from_bits(1)) == -92);
#else
using h16::half16;
static_assert(pow(half16(63), half16(2)) == 3968);
static_assert(pow(half16(225), half16(1.5)) == 3376);
static_assert(compoundn(half16(14), 3) == 3376);
static_assert(hypot(half16(1545), half16(2060)) == 2576);
#endif

TEST(ConstantEvaluation, OneArgument) { check<OneArgument>(calls::OfOneArgument{}); }
TEST(ConstantEvaluation, SeveralArguments) { check<SeveralArguments>(calls::OfSeveralArguments{}); }

TEST(ConstantEvaluation, HardestCases) {
  using namespace calls;
  check<HardestCases>(List<div_call, pow_call, atan2_call, atan2pi_call, hypot_call, pown_call, compoundn_call>{});
}

// An operand that the type does not hold: in lanes, in integers, and at a midpoint that only the long numbers settle.
static_assert((h16::half16(1) + 2049).bits() == 0x6801 && h16::half16(2048) < (1LL << 60) + 1);
constexpr h16::half16 plus(h16::half16 x, float y) { return x += y; }
static_assert(plus(1, 0x1.00001p-11F).bits() == 0x3C01 && fmod(100001, h16::half16(2)) == 1);
static_assert(h16::sqrt(2051 * 2051) == 2052 && h16::pow(2051, 1) == 2052 && h16::sinpi(-2049).bits() == 0x8000);

}  // namespace
