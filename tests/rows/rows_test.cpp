// softmax, log_softmax, rms_norm and layer_norm, on whichever subject and format this is linked to. A build leaves out
// the suites that its subject cannot serve: Threads needs OpenMP, Stages the probe, and Long and Pages a CPU.
#include <gtest/gtest.h>

#include <atomic>
#include <cmath>
#include <random>

#include "rows/batch.hpp"
#include "support/each_path.hpp"
#include "support/guarded.hpp"

namespace {

std::atomic<std::size_t> entered[4];  // by stage
bool allows_last_stage = true;

}  // namespace

namespace h16::detail {

bool on_row_stage(int stage) {
  ++entered[stage];
  return stage < 3 || allows_last_stage;
}

}  // namespace h16::detail

namespace rows {
namespace {

using h16::status;

constexpr std::size_t long_row = 20'000;  // Beyond this, emulators take too long.

using Results = OnEachPath;
using Batches = OnEachPath;
using Arguments = OnEachPath;
using Pages = OnEachPath;
using Stages = OnEachPath;
using Blocks = OnEachPath;

#define EXPECT_NO_FAULTS(faults) \
  if (const std::string found = faults; !found.empty()) ADD_FAILURE() << found

// A family's cases, or on a slow path a sample of the larger families.
std::vector<Case> sample_of(const char* family, std::size_t shortest, std::size_t longest) {
  std::vector<Case> all = cases_of(family, shortest, longest), sample;
  const std::size_t step = all.size() < 20 ? 1 : subject::case_step();
  for (std::size_t i = 0; i < all.size(); i += step) sample.push_back(std::move(all[i]));
  return sample;
}

void expect_right(const char* family, std::size_t longest = long_row) {
  const std::vector<Case> cases = sample_of(family, 0, longest);
  subject::under_every_error_model([&] { EXPECT_NO_FAULTS(faults_alone(cases)); });
}

TEST_P(Results, OfKnownFaults) { expect_right("known"); }
TEST_P(Results, AtEveryLength) { expect_right("lengths"); }
TEST_P(Results, OfUsualRows) { expect_right("usual"); }
TEST_P(Results, OfRandomRows) { expect_right("random"); }
TEST_P(Results, OfSpecialValues) { expect_right("specials"); }
TEST_P(Results, OnMidpoints) { expect_right("ties"); }
TEST_P(Results, BesideMidpoints) { expect_right("midpoints"); }
TEST_P(Results, OfAModelsActivations) { expect_right("activations", SIZE_MAX); }

TEST(Long, RowsUpToAMillionAndPast) {
  const std::vector<Case> cases = cases_of("lengths", long_row);
  for (const std::string& path : support::paths()) {
    if (!support::use_path(path)) continue;
    EXPECT_NO_FAULTS(faults_alone(cases, 1)) << path;
  }
}

// Runs only in the exhaustive preset, since every output is a tie or beside one.
TEST(DISABLED_Long, RowWhoseSharesAreHalfTheLeastValue) { EXPECT_NO_FAULTS(faults_alone(cases_of("2^25"), 2)); }

// Rows of other sizes, and one that is all NaN, which must not spoil its neighbours.
std::vector<Values> neighbours(std::mt19937& engine) {
  static const std::vector<Case> random = cases_of("random", 0, 200);
  return {random[engine() % random.size()].in, {random[0].quiet_nan}, random[engine() % random.size()].in};
}

Layout random_layout(std::mt19937& engine, std::size_t rows, int threads = 0) {
  const auto small = [&] { return engine() % 3 == 0 ? 8 * (engine() % 2) : engine() % 34; };
  return {rows, static_cast<Output>(engine() % 3), small(), small(), small(), small(), threads};
}

// Every `step`th case of the family in a batch of its own.
void expect_same_in_batches(const std::vector<Case>& cases, std::size_t step, std::size_t most_rows, int threads = 0) {
  std::mt19937 engine(cases.size() + threads);
  for (std::size_t i = 0; i < cases.size(); i += step) {
    const Layout layout = random_layout(engine, most_rows - engine() % (most_rows / 2 + 1), threads);
    EXPECT_NO_FAULTS(faults_in_batch(cases[i], neighbours(engine), layout));
  }
}

TEST_P(Batches, AtAnyStrideAndAlignment) {
  expect_same_in_batches(cases_of("lengths", 0, 1100), 3, 9);
  expect_same_in_batches(cases_of("lengths", 1100, long_row), 5, 3);
  expect_same_in_batches(sample_of("midpoints", 0, 500), 5, 6);
  expect_same_in_batches(sample_of("ties", 0, 500), 11, 6);
}

TEST_P(Batches, OfManyShortRows) { expect_same_in_batches(cases_of("lengths", 31, 33), 3, 300); }

// The later stages read a row again, when some of it may have been replaced.
TEST_P(Batches, InPlace) {
  for (const char* family : {"known", "ties", "midpoints", "usual"}) {
    for (const Case& c : sample_of(family, 0, long_row))
      EXPECT_NO_FAULTS(faults_in_batch(c, {}, {1, Output::in_place}));
  }
}

TEST_P(Batches, OfAFewLongRows) { expect_same_in_batches(cases_of("lengths", 50257, 50257), 1, 2); }

TEST_P(Batches, WhoseInputRowsOverlap) {
  for (Case& c : cases_of("lengths", 95, 95)) {
    Values out(3 * c.in.size());
    Call call = call_for(c, 3);
    call.in = {c.in.data(), 3, c.in.size(), 0};
    call.out.data = out.data();
    call.weight = c.weight.data();
    call.bias = c.bias.data();
    for (const Values* array : {&c.in, &c.weight, &c.bias, &out}) call.arrays.push_back({array->data(), array->size()});
    ASSERT_EQ(subject::run(call), status::ok);
    for (std::size_t row = 0; row < 3; ++row) EXPECT_NO_FAULTS(wrong_values(c, c.in, c.right, &out[row * c.in.size()]));
  }
}

TEST(Threads, ShareManyRows) {
  for (const int threads : {1, 2, 3}) {
    expect_same_in_batches(cases_of("lengths", 1000, 1000), 1, 600, threads);
    expect_same_in_batches(cases_of("known"), 3, 5, threads);
  }
}

TEST(Threads, ShareAFewLongRows) {
  for (const char* family : {"lengths", "midpoints", "specials"}) {
    for (const Case& c : cases_of(family, 100'000)) {
      EXPECT_NO_FAULTS(faults_in_batch(c, {}, {1, Output::apart, 0, 0, 1, 2, 2}));
      EXPECT_NO_FAULTS(faults_in_batch(c, {}, {2, Output::in_place, 3, 0, 1, 0, 3}));
    }
  }
}

// A block holds the first of these lengths, streams the second, and shares the third with others. Of each pair of rows,
// one is wrong without the last stage.
TEST_P(Blocks, ReachTheLastStageAtEachLength) {
  for (const std::size_t length : {4000, 9000, 200'000}) {
    const std::vector<Case> cases = cases_of("midpoints", length, length + 500);
    for (std::size_t i = 0; i < cases.size(); ++i) {
      EXPECT_NO_FAULTS(faults_in_batch(cases[i], {}, {1, i % 2 == 0 ? Output::in_place : Output::apart, 0, 0, i}));
    }
  }
}

TEST_P(Blocks, ShareRowsOfSpecialValues) { EXPECT_NO_FAULTS(faults_alone(sample_of("specials", long_row, SIZE_MAX))); }

// Many rows that are each divided among blocks, and the longest.
TEST_P(Blocks, ShareManyLongRows) {
  if (subject::case_step() > 1) GTEST_SKIP() << "takes too long to simulate";
  std::mt19937 engine(1);  // NOLINT(bugprone-random-generator-seed)
  for (const Case& c : cases_of("lengths", 131073, 131073)) {
    EXPECT_NO_FAULTS(faults_in_batch(c, neighbours(engine), random_layout(engine, 130)));
  }
  EXPECT_NO_FAULTS(faults_alone(cases_of("lengths", long_row)));
}

TEST_P(Pages, BesideTheArraysAreNotTouched) {
  Guarded<Bits> in, out, weight, bias;
  for (const Case& c : cases_of("lengths", 0, 1100)) {
    for (const Edge edge : edges) {
      Call call = call_for(c);
      call.in.data = in.place(c.in, edge);
      call.out.data = out.place(c.in, edge);
      call.weight = c.weight.empty() ? nullptr : weight.place(c.weight, edge);
      call.bias = c.bias.empty() ? nullptr : bias.place(c.bias, edge);
      ASSERT_EQ(subject::run(call), status::ok);
      EXPECT_NO_FAULTS(wrong_values(c, c.in, c.right, call.out.data));
      ASSERT_TRUE(in.surroundings_are_intact() && out.surroundings_are_intact()) << c.name;
    }
  }
}

// Calls each function that `change` bears on, on 3 rows of 8 as changed by it, and expects nothing to be written.
void expect_status(status wanted, int line, Function first, Function last, const std::function<void(Call&)>& change) {
  for (const Function function : functions) {
    for (const int threads : {0, 2}) {
      if (function < first || function > last) continue;
      const Values before(200, 0x3C00);
      Values memory = before;
      Call call{function, 1, {&memory[0], 3, 8, 10}, {&memory[50], 3, 8, 10}, &memory[100], &memory[150], threads};
      call.arrays = {{memory.data(), memory.size()}};
      change(call);
      EXPECT_STREQ(describe(subject::run(call)), describe(wanted)) << name_of(function) << ", line " << line;
      EXPECT_TRUE(memory == before) << name_of(function) << ", line " << line;
    }
  }
}
#define EXPECT_STATUS(wanted, first, last, ...) \
  expect_status(status::wanted, __LINE__, Function::first, Function::last, [&](Call& call) { __VA_ARGS__; })
#define EXPECT_STATUS_OF_ALL(wanted, ...) EXPECT_STATUS(wanted, softmax, layer_norm, __VA_ARGS__)

Bits* a_byte_past(const Bits* p) { return reinterpret_cast<Bits*>(reinterpret_cast<char*>(const_cast<Bits*>(p)) + 1); }

TEST_P(Arguments, ThatAreWrongAreNamedAndNothingIsWritten) {
  EXPECT_STATUS_OF_ALL(shape_mismatch, call.out.rows = 2);
  EXPECT_STATUS_OF_ALL(shape_mismatch, call.out.cols = 9);
  EXPECT_STATUS_OF_ALL(shape_mismatch, call.in.rows = 0);
  EXPECT_STATUS_OF_ALL(shape_mismatch, std::swap(call.out.rows, call.out.cols));

  EXPECT_STATUS_OF_ALL(overlap, call.out.data = call.in.data + 1);
  EXPECT_STATUS_OF_ALL(overlap, call.out.data = call.in.data + 10);
  EXPECT_STATUS_OF_ALL(overlap, call.out.data = call.in.data + 27);
  EXPECT_STATUS_OF_ALL(overlap, call.in.data = call.out.data + 27);
  EXPECT_STATUS_OF_ALL(overlap, call.out = {call.in.data, 3, 8, 8});
  EXPECT_STATUS_OF_ALL(overlap, call.out.stride = 7);
  EXPECT_STATUS_OF_ALL(overlap, call.in.stride = 0, call.out = call.in);
  EXPECT_STATUS(overlap, rms_norm, layer_norm, call.weight = call.out.data + 27);
  EXPECT_STATUS(overlap, rms_norm, layer_norm, call.out = call.in, call.weight = call.in.data);
  EXPECT_STATUS(overlap, layer_norm, layer_norm, call.bias = call.out.data - 7);

  EXPECT_STATUS_OF_ALL(null_pointer, call.in.data = nullptr);
  EXPECT_STATUS_OF_ALL(null_pointer, call.out.data = nullptr);
  EXPECT_STATUS_OF_ALL(misaligned, call.in.data = a_byte_past(call.in.data));
  EXPECT_STATUS_OF_ALL(misaligned, call.out.data = a_byte_past(call.out.data));
  EXPECT_STATUS(misaligned, rms_norm, layer_norm, call.weight = a_byte_past(call.weight));
  EXPECT_STATUS(misaligned, layer_norm, layer_norm, call.bias = a_byte_past(call.bias));
  EXPECT_STATUS_OF_ALL(bad_layout, call.in.stride = SIZE_MAX / 2);
  EXPECT_STATUS_OF_ALL(bad_layout, call.out.stride = SIZE_MAX - 9);
  EXPECT_STATUS_OF_ALL(bad_layout, call.in.rows = call.out.rows = SIZE_MAX / 8);

  for (const float x : {-1e-5F, -0x1p-149F, -HUGE_VALF, NAN, -NAN}) {
    EXPECT_STATUS(bad_epsilon, rms_norm, layer_norm, call.parameter = x);
  }
  for (const float x : {HUGE_VALF, -HUGE_VALF, NAN, -NAN}) {
    EXPECT_STATUS(bad_scale, softmax, log_softmax, call.parameter = x);
  }
}

TEST_P(Arguments, MayBeEmpty) {
  EXPECT_STATUS_OF_ALL(ok, call.in.rows = call.out.rows = 0);
  EXPECT_STATUS_OF_ALL(ok, call.in.cols = call.out.cols = 0);
  EXPECT_STATUS_OF_ALL(ok, call.in = call.out = {nullptr, 0, 8, 8});
  EXPECT_STATUS_OF_ALL(ok, call.in = call.out = {nullptr, SIZE_MAX, 0, 0});
}

std::vector<Case> cases_for(Function function, const char* family) {
  std::vector<Case> cases = cases_of(family, 0, 5000);
  cases.erase(std::remove_if(cases.begin(), cases.end(), [=](const Case& c) { return c.function != function; }),
              cases.end());
  return cases;
}

TEST_P(Stages, AreAllReachedAndTheLastIsNeeded) {
  for (const Function function : functions) {
    SCOPED_TRACE(name_of(function));
    const std::vector<Case> cases = cases_for(function, "midpoints");
    entered[2] = entered[3] = 0;
    EXPECT_NO_FAULTS(faults_alone(cases));
    EXPECT_GT(entered[2], 0U);
    EXPECT_GT(entered[3], 0U);
    allows_last_stage = false;
    EXPECT_NE(faults_alone(cases), "");
    allows_last_stage = true;
  }
}

// Stage 2 counts registers. The scalar code starts there.
TEST_P(Stages, AfterTheFirstAreRareInUsualRows) {
  for (const Function function : functions) {
    SCOPED_TRACE(name_of(function));
    const std::vector<Case> cases = cases_for(function, "usual");
    entered[2] = entered[3] = 0;
    EXPECT_NO_FAULTS(faults_alone(cases));
    EXPECT_LE(entered[2], cases.size() * cases[0].in.size() / (GetParam() == "scalar" ? 1 : 100));
    EXPECT_EQ(entered[3], 0U);
  }
}

HALF16_ON_EACH_PATH(Results);
HALF16_ON_EACH_PATH(Batches);
HALF16_ON_EACH_PATH(Arguments);
HALF16_ON_EACH_PATH(Pages);
HALF16_ON_EACH_PATH(Stages);
std::vector<std::string> device_paths() {
  return support::paths()[0] == "simulated" ? support::paths() : std::vector<std::string>{};
}
INSTANTIATE_TEST_SUITE_P(, Blocks, testing::ValuesIn(device_paths()), [](const auto& test) { return test.param; });
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Blocks);

}  // namespace
}  // namespace rows
