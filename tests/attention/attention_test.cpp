#include <atomic>
#include <cfenv>
#include <cmath>
#include <functional>

#include "attention/trial.hpp"
#include "support/each_path.hpp"

namespace {

std::array<std::atomic<std::size_t>, 5> queries_in_stage;

}  // namespace

namespace h16::detail {
// NOLINTNEXTLINE(misc-use-internal-linkage)
void on_attention_stage(int stage) { ++queries_in_stage[static_cast<std::size_t>(stage)]; }
}  // namespace h16::detail

namespace attention {
namespace {

using h16::status;

// The layout and the type of the key counts change from case to case.
void check_family(const std::string& family, int threads = 0) {
  const std::vector<Case> cases = cases_of(family);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    Trial trial(cases[i], static_cast<Layout>(i % 3), i % 2 == 0 ? exact::int32 : exact::int64);
    trial.call.threads = threads;
    EXPECT_EQ(trial.faults(), "");
  }
}

class Results : public OnEachPath {};
HALF16_ON_EACH_PATH(Results);

TEST_P(Results, OfSeededShapesAndOptions) { check_family("seeded"); }
TEST_P(Results, OfSeveralBlocks) { check_family("blocks"); }
TEST_P(Results, OfManyKeys) { check_family("long"); }
TEST_P(Results, OfOver100000Keys) { check_family("longest"); }
TEST_P(Results, OfAModelsHeads) { check_family("model"); }
TEST_P(Results, OfTiesAmongTheTopScores) { check_family("level"); }
TEST_P(Results, BesideMidpoints) { check_family("near"); }
TEST_P(Results, BeyondPairsOfDoubles) { check_family("deep"); }
TEST_P(Results, OfTermsThatCancelToThousandsOfBits) { check_family("cancelling"); }
TEST_P(Results, OfUnusualNumbers) { check_family("unusual"); }

// Two keys with equal scores, whose values are neighbours with a step of 2, and a third key.
Case tie(double third_key, double third_addend, double above_first) {
  Case c;
  c.name = "a tie";
  c.format = subject::format;
  c.keys = 3;
  const double first = c.format == exact::float16 ? 2048 : 256;
  c.q = {c.bits_of(1)};
  c.k = {0, 0, c.bits_of(third_key)};
  c.v = {c.bits_of(first), c.bits_of(first + 2), c.bits_of(4096)};
  c.mask_type = exact::float16;
  c.mask_shape = {1, 1, 1, 3};
  c.mask = {0, 0, static_cast<std::uint32_t>(exact::from_double(exact::types[exact::float16], third_addend))};
  c.right = {c.bits_of(first + above_first)};
  return c;
}

TEST_P(Results, ATieGoesToEvenUnlessAnyKeyBreaksIt) {
  EXPECT_EQ(Trial(tie(0, -1e9, 0)).faults(), "");
  EXPECT_EQ(Trial(tie(-10000, 0, 2)).faults(), "");
  EXPECT_EQ(Trial(tie(-10000, -65504, 0)).faults(), "");
  EXPECT_EQ(Trial(tie(-10000, -65472, 2)).faults(), "");
}

// The scores are j h for the least product h, so the sum is (1 - e^h)^4, which is positive.
TEST_P(Results, AFourthDifferenceKeepsItsSign) {
  for (const double sign : {1.0, -1.0}) {
    Case c;
    c.name = "a fourth difference";
    c.format = subject::format;
    c.keys = 5;
    c.q = {1};
    c.k = {0, 1, 2, 3, 4};
    for (const double value : {1, -4, 6, -4, 1}) c.v.push_back(c.bits_of(sign * value));
    c.right = {sign > 0 ? Bits{0} : Bits{0x8000}};
    EXPECT_EQ(Trial(c).faults(), "");
  }
}

// Causal queries that all see the keys of `three`. Only the last also sees a key with that value.
Case with_last_value(const Case& three, std::size_t queries, double value) {
  Case c = three;
  c.causal = true;
  c.queries = queries;
  c.keys = queries + 2;
  c.q.resize(queries, c.q[0]);
  c.k.resize(c.keys);
  c.v.resize(c.keys, c.bits_of(value));
  c.mask_shape[3] = c.keys;
  c.mask.resize(c.keys, 0xFC00);  // -inf
  c.mask.back() = 0;
  c.right.resize(queries, c.right[0]);
  c.right.back() = c.v.back();
  return c;
}

// Queries share a bound on the sizes of a tile's values, which must hold for those that skip a part of the tile.
TEST_P(Results, AValueThatOnlyALaterQuerySeesLeavesTiesAlone) {
  for (const double value : {NAN, INFINITY}) {
    for (const std::size_t queries : {6U, 40U}) {
      EXPECT_EQ(Trial(with_last_value(tie(0, -1e9, 0), queries, value)).faults(), "");
      EXPECT_EQ(Trial(with_last_value(tie(-10000, 0, 2), queries, value)).faults(), "");
    }
  }
}

// The scores are equal, and the values take two neighbouring numbers by turns.
TEST_P(Results, AStrideOfZeroRepeatsAKey) {
  for (const std::size_t queries : {1U, 4U, 20U}) {
    Case c;
    c.name = "one key, repeated";
    c.format = subject::format;
    c.queries = queries;
    c.keys = 130;
    c.width = 16;
    const Bits one = c.bits_of(1);
    c.q.assign(count_of(c.q_shape()), one);
    c.k.assign(c.width, one);
    c.k.resize(count_of(c.k_shape()), c.bits_of(NAN));
    for (std::size_t j = 0; j < c.keys; ++j) c.v.push_back(static_cast<Bits>(one + 1 + j % 2));
    c.right.assign(queries, static_cast<Bits>(one + 2));
    Trial trial(c);
    trial.call.k.strides[2] = 0;
    EXPECT_EQ(trial.faults(), "");
  }
}

TEST_P(Results, ViewsMayLackTheirFirstAxesAndBatchesMayShareKeys) {
  const Case one = tie(-10000, 0, 2);
  Trial matrices(one);
  for (View* view : {&matrices.call.q, &matrices.call.k, &matrices.call.v, &matrices.call.out}) {
    *view = {view->data, {view->sizes[2], view->sizes[3]}, {view->strides[2], view->strides[3]}};
  }
  EXPECT_EQ(matrices.faults(), "");

  Case two = one;
  two.batches = 2;
  two.q.push_back(one.q[0]);
  two.key_counts = {3, 2};
  two.right.push_back(one.v[0]);
  for (const exact::TypeIndex count_type : {exact::uint32, exact::uint64}) {
    Trial shared(two, Layout::dense, count_type);
    shared.call.k.sizes[0] = shared.call.v.sizes[0] = 1;
    EXPECT_EQ(shared.faults(), "");
  }
}

// Query `index` of a causal case, in the second of two sequences, between keys that hold NaN. A mask hides those before
// it, and the key count those after. The first sequence has no keys.
Case padded_query(const Case& whole, std::size_t index, std::size_t before, std::size_t after) {
  Case c = whole;
  c.batches = 2;
  c.queries = 1;
  c.keys = before + index + 1 + after;
  c.q.assign(count_of(c.q_shape()), 0xFFFF);
  c.k.assign(count_of(c.k_shape()), 0xFFFF);
  c.v.assign(count_of(c.v_shape()), 0xFFFF);
  c.right.assign(count_of(c.out_shape()), 0);
  for (std::size_t head = 0; head < c.heads; ++head) {
    const std::size_t from = index_in(whole.q_shape(), {0, head, index, 0});
    std::copy_n(&whole.q[from], c.width, &c.q[index_in(c.q_shape(), {1, head, 0, 0})]);
    std::copy_n(&whole.right[from], c.width, &c.right[index_in(c.q_shape(), {1, head, 0, 0})]);
  }
  std::copy_n(whole.k.begin(), (index + 1) * c.width, &c.k[(c.keys + before) * c.width]);
  std::copy_n(whole.v.begin(), (index + 1) * c.width, &c.v[(c.keys + before) * c.width]);
  c.mask_type = exact::boolean;
  c.mask_shape = {1, 1, 1, c.keys};
  c.mask.assign(before, 0);
  c.mask.resize(c.keys, 1);
  c.key_counts = {0, static_cast<long long>(before + index + 1)};
  return c;
}

TEST_P(Results, AQueryHasTheSameBitsAloneAndPadded) {
  const Case whole = cases_of("model").back();
  for (std::size_t index = 0; index < whole.queries; index += 3) {
    for (const auto& [before, after] : {std::pair(0U, 0U), {61U, 0U}, {0U, 70U}, {300U, 5U}}) {
      EXPECT_EQ(Trial(padded_query(whole, index, before, after), Layout::by_token).faults(), "");
    }
  }
}

class Threads : public OnEachPath {};
HALF16_ON_EACH_PATH(Threads);

TEST_P(Threads, AnyNumberGivesTheSameBits) {
  for (const int threads : {1, 2, 3, 9}) {
    for (const char* family : {"blocks", "long", "longest"}) check_family(family, threads);
  }
}

class RoundingModes : public OnEachPath {
 protected:
  ~RoundingModes() override { std::fesetround(FE_TONEAREST); }
};
HALF16_ON_EACH_PATH(RoundingModes);

TEST_P(RoundingModes, ChangeNoResultAndAreKept) {
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    ASSERT_EQ(std::fesetround(mode), 0);
    for (const char* family : {"level", "near", "long"}) check_family(family, 2);
    EXPECT_EQ(std::fegetround(), mode);
  }
}

struct Reached {
  std::size_t queries = 0, pairs = 0, long_numbers = 0, exact = 0, wrong_in_double = 0, wrong_in_pairs = 0;
};

Reached stages_of(const std::string& family) {
  for (auto& count : queries_in_stage) count = 0;
  check_family(family);
  Reached reached{0, queries_in_stage[2], queries_in_stage[3], queries_in_stage[4]};
  for (const Case& c : cases_of(family)) {
    reached.queries += c.batches * c.heads * c.queries;
    reached.wrong_in_double += c.wrong_in_double;
    reached.wrong_in_pairs += c.wrong_in_pairs;
  }
  return reached;
}

class Stages : public OnEachPath {};
HALF16_ON_EACH_PATH(Stages);

TEST_P(Stages, TheEstimateDecidesNearlyAllOfOrdinaryData) {
  for (const char* family : {"blocks", "model"}) {
    const Reached reached = stages_of(family);
    EXPECT_LE(reached.pairs, reached.queries / 50) << family;
    EXPECT_EQ(reached.long_numbers, 0U) << family;
  }
}

TEST_P(Stages, PairsDecideWhatDoubleGetsWrongAndTheUsualTies) {
  const Reached near = stages_of("near");
  EXPECT_GT(near.wrong_in_double, 10U);
  EXPECT_GT(near.pairs, near.queries / 2);
  EXPECT_EQ(near.long_numbers, 0U);

  const Reached level = stages_of("level");
  EXPECT_GT(level.pairs, level.queries / 4);
  EXPECT_EQ(level.long_numbers, 0U);
}

TEST_P(Stages, LongNumbersDecideWhatPairsGetWrong) {
  const Reached deep = stages_of("deep");
  EXPECT_GT(deep.wrong_in_pairs, 10U);
  EXPECT_GT(deep.long_numbers, deep.queries / 2);
  EXPECT_LT(deep.exact, deep.long_numbers);
}

// These would take the simulator, or an emulator, too long. The stage is the same for every instruction set.
TEST(LastStage, DecidesTheDeepestCancellations) {
  const Reached deepest = stages_of("deepest");
  EXPECT_EQ(deepest.exact, deepest.queries);
}

class Arguments : public OnEachPath {
 protected:
  static void expect(status wanted, const std::function<void(Call&)>& spoil) {
    Case c;
    c.format = subject::format;
    c.batches = c.key_heads = 2;
    c.heads = 6;
    c.queries = 3;
    c.keys = 5;
    c.width = c.value_width = 4;
    c.q.resize(count_of(c.q_shape()));
    c.k.resize(count_of(c.k_shape()));
    c.v.resize(count_of(c.v_shape()));
    c.right.resize(count_of(c.out_shape()));
    c.mask_shape = {2, 1, 3, 5};
    c.mask.resize(count_of(c.mask_shape));
    c.key_counts = {5, 5};
    Trial trial(c);
    spoil(trial.call);
    EXPECT_EQ(trial.refusal(), describe(wanted));
  }
};
HALF16_ON_EACH_PATH(Arguments);

TEST_P(Arguments, ShapesThatDoNotFitAreRefused) {
  for (std::size_t axis = 1; axis < 4; ++axis) {
    for (View Call::*view : {&Call::q, &Call::k, &Call::v, &Call::out}) {
      expect(status::shape_mismatch, [&](Call& call) { --(call.*view).sizes[axis]; });
    }
  }
  expect(status::shape_mismatch, [](Call& call) { call.q = {call.q.data, {4}, {1}}; });
  expect(status::shape_mismatch, [](Call& call) { call.q = {call.q.data, {1, 2, 6, 3, 4}, {0, 72, 12, 4, 1}}; });
  expect(status::bad_broadcast, [](Call& call) { call.out.sizes[0] = 1; });
  expect(status::bad_broadcast, [](Call& call) { call.mask->sizes[3] = 4; });
  expect(status::bad_broadcast, [](Call& call) { call.key_counts = {call.key_counts->data, {2, 1}, {1, 1}}; });
  expect(status::bad_heads, [](Call& call) { call.q.sizes[1] = call.out.sizes[1] = 5; });
  expect(status::bad_heads, [](Call& call) { call.k.sizes[1] = call.v.sizes[1] = 0; });
}

TEST_P(Arguments, SizesPastTheLimitsAreRefused) {
  expect(status::head_too_wide, [](Call& call) {
    call.q.sizes[3] = call.k.sizes[3] = 257;
    call.q.strides[3] = call.k.strides[3] = 0;
  });
  expect(status::bad_layout, [](Call& call) {
    call.mask.reset();
    call.k.sizes[2] = call.v.sizes[2] = (std::size_t{1} << 40) + 1;
    call.k.strides[2] = call.v.strides[2] = 0;
  });
  expect(status::bad_layout, [](Call& call) { call.mask->strides[0] = ~std::size_t{0} / 4; });
}

TEST_P(Arguments, BadMemoryAndScalesAreRefused) {
  expect(status::overlap, [](Call& call) { call.out.data = call.q.data; });
  expect(status::overlap, [](Call& call) { call.mask->data = call.out.data; });
  expect(status::repeated_output, [](Call& call) { call.out.strides[2] = 0; });
  expect(status::null_pointer, [](Call& call) { call.v.data = nullptr; });
  expect(status::null_pointer, [](Call& call) { call.key_counts->data = nullptr; });
  expect(status::misaligned, [](Call& call) { call.mask->data = static_cast<char*>(call.mask->data) + 2; });
  for (const std::uint32_t scale : {0x7F800000U, 0xFF800000U, 0x7FC00000U}) {
    expect(status::bad_scale, [=](Call& call) { call.settings.scale = scale; });
  }
}

TEST_P(Arguments, NoOutputsIsNoFault) {
  expect(status::ok, [](Call& call) { call.out.sizes[3] = call.v.sizes[3] = 0; });
  expect(status::ok, [](Call& call) { call.q.sizes[1] = call.k.sizes[1] = call.v.sizes[1] = call.out.sizes[1] = 0; });
}

}  // namespace
}  // namespace attention
