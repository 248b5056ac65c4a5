// softmax, log_softmax, rms_norm and layer_norm, on whichever subject and cases this is linked to. A build leaves out
// the suites that its subject cannot serve: Threads needs OpenMP, Stages the probe, and Long and Pages a CPU.
#include <gtest/gtest.h>

#include <atomic>
#include <cmath>
#include <set>
#include <stdexcept>
#include <utility>

#include "rows/batch.hpp"
#include "support/each_path.hpp"
#include "support/guarded.hpp"

namespace {

std::atomic<std::size_t> entered[6];  // by stage
int last_allowed_stage = 5;

}  // namespace

namespace h16::detail {

bool on_row_stage(int stage) {
  ++entered[stage];
  return stage <= last_allowed_stage;
}

}  // namespace h16::detail

namespace rows {
namespace {

using h16::status;

constexpr std::size_t long_row = 20'000;  // Beyond this, emulators take too long.

using Results = OnEachPath;
using Batches = OnEachPath;
using Tensors = OnEachPath;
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
TEST_P(Results, OfAwkwardRows) {
  expect_right("awkward");
  expect_right("quick");
}
TEST_P(Results, OfRowsFullOfTies) { expect_right("full of ties"); }
TEST_P(Results, OfNormsThatFloatCannotDecide) { expect_right("beyond float"); }
TEST_P(Results, OfRowsHalfFullOfTies) { expect_right("half ties"); }
TEST_P(Results, OfAModelsActivations) { expect_right("activations", SIZE_MAX); }

TEST(Long, RowsUpToAMillionAndPast) {
  const std::vector<Case> cases = cases_of("lengths", long_row);
  for (const std::string& path : support::paths()) {
    if (!support::use_path(path)) continue;
    EXPECT_NO_FAULTS(faults_alone(cases, 1)) << path;
  }
}

TEST(Long, RowsThatAreFullOfOneHardElement) { EXPECT_NO_FAULTS(faults_alone(cases_of("awkward", long_row), 2)); }

// Runs only in the exhaustive preset, since every output is a tie or beside one.
TEST(DISABLED_Long, RowWhoseSharesAreHalfTheLeastValue) { EXPECT_NO_FAULTS(faults_alone(cases_of("2^25"), 2)); }

// Rows of other sizes, and one that is all NaN, which must not spoil its neighbours.
std::vector<Values> neighbours(const Case& c, shapes::Random& random) {
  static const std::vector<Case> all = cases_of("random", 0, 200);
  const auto any_row = [&] {
    std::size_t i = random.below(all.size());
    while (all[i].input != c.input) i = random.below(all.size());
    return all[i].in;
  };
  return {any_row(), {c.input.quiet_nan()}, any_row()};
}

Layout random_layout(shapes::Random& random, std::size_t rows, int threads = 0) {
  const auto small = [&] { return random.one_in(3) ? 8 * random.below(2) : random.below(34); };
  return {rows, static_cast<Output>(random.below(3)), small(), small(), small(), small(), threads};
}

// Every `step`th case of the family in a batch of its own.
void expect_same_in_batches(const std::vector<Case>& cases, std::size_t step, std::size_t most_rows, int threads = 0) {
  shapes::Random random(cases.size() + static_cast<std::size_t>(threads));
  for (std::size_t i = 0; i < cases.size(); i += step) {
    const Layout layout = random_layout(random, most_rows - random.below(most_rows / 2 + 1), threads);
    EXPECT_NO_FAULTS(faults_in_batch(cases[i], neighbours(cases[i], random), layout));
  }
}

void expect_same_in_tensors(const std::vector<Case>& cases, std::size_t step, std::size_t most_rows, int threads = 0) {
  shapes::Random random(cases.size() + static_cast<std::size_t>(threads));
  for (std::size_t i = 0; i < cases.size(); i += step) {
    EXPECT_NO_FAULTS(faults_in_random_tensor(cases[i], neighbours(cases[i], random), random, most_rows, threads));
  }
}

TEST_P(Batches, AtAnyStrideAndAlignment) {
  expect_same_in_batches(cases_of("lengths", 0, 1100), 3, 9);
  expect_same_in_batches(cases_of("lengths", 1100, long_row), 5, 3);
  expect_same_in_batches(sample_of("midpoints", 0, 500), 5, 6);
  expect_same_in_batches(sample_of("ties", 0, 500), 11, 6);
  if (subject::case_step() == 1) expect_same_in_batches(cases_of("awkward", 0, long_row), 1, 4);
}

TEST_P(Batches, OfManyShortRows) { expect_same_in_batches(cases_of("lengths", 31, 33), 3, 300); }

// The later stages read a row again, when some of it may have been replaced.
TEST_P(Batches, InPlace) {
  for (const char* family : {"known", "ties", "midpoints", "usual"}) {
    for (const Case& c : sample_of(family, 0, long_row))
      EXPECT_NO_FAULTS(faults_in_batch(c, {}, {1, Output::in_place}));
  }
}

// Each comes twice, on either side of a midpoint. The long ones are a block's, or are shared among blocks.
TEST_P(Results, BeyondAFixedPrecision) {
  const std::vector<Case> cases = cases_of("deep");
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (subject::case_step() > 1 && (i % 5 != 1 || cases[i].input != cases[i].output)) continue;
    const bool is_in_place = (i + i / 2) % 2 == 0;
    EXPECT_NO_FAULTS(faults_in_batch(cases[i], {}, {1, is_in_place ? Output::in_place : Output::apart}));
  }
}

TEST(Long, RowsThatNeedOverAThousandBits) { EXPECT_NO_FAULTS(faults_alone(cases_of("deepest"))); }

TEST_P(Batches, OfAFewLongRows) { expect_same_in_batches(cases_of("lengths", 50257, 50257), 1, 2); }

TEST_P(Batches, WhoseInputRowsOverlap) {
  for (const Case& c : cases_of("lengths", 95, 95)) {
    const std::size_t n = c.in.size();
    Elements in(c.input, c.in), out(c.output, Values(3 * n)), weight(c.columns, c.weight), bias(c.columns, c.bias);
    Call call = call_for(c, 3);
    call.in = {in.at(0), {3, n}, {0, 1}};
    call.out.data = out.at(0);
    call.weight = weight.at(0);
    call.bias = bias.at(0);
    call.arrays = {&in, &out, &weight, &bias};
    ASSERT_EQ(subject::run(call), status::ok);
    for (std::size_t row = 0; row < 3; ++row)
      EXPECT_NO_FAULTS(wrong_values(c, c.in, c.right, values_at(out.at(row * n), n)));
  }
}

TEST_P(Tensors, OfSeededShapesAndStrides) {
  expect_same_in_tensors(sample_of("lengths", 0, 200), 1, 40);
  expect_same_in_tensors(sample_of("lengths", 200, 9000), 3, 4);
  for (int round = 0; round < 3; ++round) expect_same_in_tensors(cases_of("lengths", 1, 1), 1, 1, round);
}

TEST_P(Tensors, WhoseRowsNeedTheLateStages) {
  expect_same_in_tensors(sample_of("midpoints", 0, 500), 3, 6);
  expect_same_in_tensors(sample_of("ties", 0, 500), 7, 6);
  expect_same_in_tensors(cases_of("deep", 0, 500), 1 + 6 * subject::case_step(), 2);
}

TEST_P(Tensors, OfAFewLongRows) {
  expect_same_in_tensors(cases_of("lengths", 50257, 50257), subject::case_step() > 1 ? 3 : 1, 2);
}

TEST(Threads, ShareManyRows) {
  for (const int threads : {1, 2, 3}) {
    expect_same_in_batches(cases_of("lengths", 1000, 1000), 1, 600, threads);
    expect_same_in_batches(cases_of("known"), 3, 5, threads);
    expect_same_in_tensors(cases_of("lengths", 1000, 1000), 1, 300, threads);
  }
}

TEST(Threads, ShareAFewLongRows) {
  for (const char* family : {"lengths", "midpoints", "specials"}) {
    for (const Case& c : cases_of(family, 100'000, 500'000)) {
      EXPECT_NO_FAULTS(faults_in_batch(c, {}, {1, Output::apart, 0, 0, 1, 2, 2}));
      EXPECT_NO_FAULTS(faults_in_batch(c, {}, {2, Output::in_place, 3, 0, 1, 0, 3}));
    }
  }
  expect_same_in_tensors(cases_of("lengths", 131073, 131073), 1, 1, 2);
}

// A block holds the first of these lengths, streams the second, and shares the third with others. Of each pair of rows,
// one is wrong without the stage in pairs, or without the last.
TEST_P(Blocks, ReachTheLateStagesAtEachLength) {
  for (const std::size_t length : {3000, 9000, 42'000}) {
    const std::vector<Case> cases = cases_of("midpoints", length, length + 500);
    for (std::size_t i = 0; i < cases.size(); ++i) {
      if (subject::case_step() > 1 && cases[i].input != cases[i].output) continue;  // Floats take the same way.
      EXPECT_NO_FAULTS(faults_in_batch(cases[i], {}, {1, i % 2 == 0 ? Output::in_place : Output::apart, 0, 0, i}));
    }
  }
}

TEST_P(Blocks, OfOneLaunchDoAWholeTensor) {
  for (const Case& c : cases_of("lengths", 8, 8)) {
    Elements memory(exact::float32, Values(600));
    Call call = call_for(c);
    call.is_on_tensors = true;
    call.in = {memory.at(0), {2, 3, 4, 8}, {1, 2, 7, 30}};
    call.out = {memory.at(300), {2, 3, 4, 8}, {8, 70, 17, 1}};
    call.arrays = {&memory};
    EXPECT_EQ(subject::launches_of([&] { EXPECT_EQ(subject::run(call), status::ok); }), 1U) << c.name();
  }
}

// For each element, in rows of n that are drawn from a case's.
subject::Instructions instructions_for_rows_like(const Case& c, std::size_t n, std::size_t rows) {
  shapes::Random random(2);
  const auto drawn = [&](Format format, const Values& from, std::size_t count) {
    Values values(from.empty() ? 0 : count);
    for (Bits& x : values) x = from[random.below(from.size())];
    return Elements(format, values);
  };
  Elements in = drawn(c.input, c.in, rows * n), weight = drawn(c.columns, c.weight, n),
           bias = drawn(c.columns, c.bias, n);
  const View view{in.at(0), {rows, n}, {n, 1}};
  Elements out(c.output, Values(rows * n));
  Call call{static_cast<const Variant&>(c), c.parameter, view, view, weight.at(0), bias.at(0)};
  call.out.data = out.at(0);
  call.arrays = {&in, &out, &weight, &bias};
  const auto count = subject::instructions_of([&] { EXPECT_EQ(subject::run(call), status::ok); });
  const auto elements = static_cast<double>(rows * n);
  return {count.all / elements, count.in_double / elements};
}

// Rows of each way to divide them: as one tile, tile by tile, and among blocks. Of those that are one tile, the worst
// is the shortest that has a block to itself: 4,104.
TEST_P(Blocks, SpareSlowDouble) {
  if (GetParam() != "simulated") GTEST_SKIP() << "only the simulator counts instructions";
  for (const Case& c : cases_of("usual")) {
    if (c.output == exact::float32) continue;
    for (const std::size_t n : std::vector<std::size_t>{128, 768, 1032, 4104, 12'288, 50'257}) {
      const double count = instructions_for_rows_like(c, n, std::max<std::size_t>(24'576 / n, 1)).in_double;
      std::printf("%s, rows of %zu: %.2f instructions in double for each element\n", c.name().c_str(), n, count);
      EXPECT_GT(count, 0);
      EXPECT_LE(count, 1) << c.name() << ", rows of " << n;
    }
  }
}

// Copies of a row, end to end, have its mean and variance, and so a norm's results.
Case repeated_to(std::size_t length, Case c) {
  for (Values* const values : {&c.in, &c.weight, &c.bias, &c.right}) {
    const Values once = *values;
    while (!once.empty() && values->size() < length) values->insert(values->end(), once.begin(), once.end());
  }
  return c;
}

// The second stage alone would take 5 to 12 for each element, and with its test for ties 40.
TEST_P(Blocks, SpareSlowDoubleInTinyHugeAndTiedNorms) {
  if (GetParam() != "simulated") GTEST_SKIP() << "only the simulator counts instructions";
  for (const Case& once : cases_of("quick")) {
    if (!is_norm(once.function)) continue;
    const Case c = repeated_to(8000, once);
    const auto count = subject::instructions_of([&] { EXPECT_NO_FAULTS(faults_in_batch(c, {}, {1, Output::apart})); });
    EXPECT_LE(count.in_double / static_cast<double>(c.in.size()), 3) << c.label;
  }
}

TEST_P(Blocks, FindTheExactMeanAtEachLength) {
  const auto first_layer_norm = [](const char* family, std::size_t shortest, std::size_t longest) {
    for (const Case& c : cases_of(family, shortest, longest)) {
      if (c.function == Function::layer_norm) return c;
    }
    throw std::runtime_error("there is no such layer_norm");
  };
  // Sines; a sum that two doubles cannot hold; and a mean that only one tiny element moves from 1.
  const Case awkward[] = {first_layer_norm("quick", 400, 400), first_layer_norm("awkward", 203, 203),
                          first_layer_norm("awkward", 256, 256)};
  for (const auto& [length, rows] : {std::pair<std::size_t, std::size_t>{1200, 6}, {9000, 1}, {42'000, 1}}) {
    for (std::size_t i = 0; i < std::size(awkward); ++i) {
      const Case c = repeated_to(length, awkward[i]);
      const Layout layout{rows, i == 1 ? Output::in_place : Output::apart, 0, 0, i, i};
      const auto count = subject::instructions_of([&] { EXPECT_NO_FAULTS(faults_in_batch(c, {}, layout)); });
      if (i != 0 || GetParam() != "simulated") continue;
      const auto usual = instructions_for_rows_like(first_layer_norm("usual", 0, SIZE_MAX), c.in.size(), rows);
      const auto elements = static_cast<double>(rows * c.in.size());
      std::printf("%s, rows of %zu sines: %.1f times the usual instructions, and %.2f in double for each element\n",
                  c.name().c_str(), c.in.size(), count.all / elements / usual.all, count.in_double / elements);
      EXPECT_LE(count.all / elements, 3 * usual.all);
      EXPECT_LE(count.in_double / elements, 2);
    }
  }
}

TEST_P(Blocks, ShareRowsOfSpecialValues) { EXPECT_NO_FAULTS(faults_alone(sample_of("specials", long_row, SIZE_MAX))); }

// Many rows that are each divided among blocks, and the longest.
TEST_P(Blocks, ShareManyLongRows) {
  if (subject::case_step() > 1) GTEST_SKIP() << "takes too long to simulate";
  shapes::Random random(1);
  for (const Case& c : cases_of("lengths", 131073, 131073)) {
    EXPECT_NO_FAULTS(faults_in_batch(c, neighbours(c, random), random_layout(random, 130)));
  }
  EXPECT_NO_FAULTS(faults_alone(cases_of("lengths", long_row)));
}

TEST_P(Pages, BesideTheArraysAreNotTouched) {
  Guarded<std::uint16_t> in, out, weight, bias;
  for (const Case& c : cases_of("lengths", 0, 1000)) {
    for (const Edge edge : edges) {
      const auto place = [&](Guarded<std::uint16_t>& page, Format format, const Values& values) {
        if (values.empty()) return Address{};
        // A float that is one element past the start is two halves past it.
        const std::size_t lead = edge == Edge::one_past_start && format.size() == 4 ? 1 : 0;
        std::uint16_t* const first =
            page.place(std::vector<std::uint16_t>(lead + values.size() * format.size() / 2), edge);
        const Address address{reinterpret_cast<unsigned char*>(first + lead), format.size()};
        put_values(address, values);
        return address;
      };
      Call call = call_for(c);
      call.in.data = place(in, c.input, c.in);
      call.out.data = place(out, c.output, Values(c.in.size()));
      call.weight = place(weight, c.columns, c.weight);
      call.bias = place(bias, c.columns, c.bias);
      ASSERT_EQ(subject::run(call), status::ok);
      EXPECT_NO_FAULTS(wrong_values(c, c.in, c.right, values_at(call.out.data, c.in.size())));
      ASSERT_TRUE(in.surroundings_are_intact() && out.surroundings_are_intact()) << c.label;
    }
  }
}

// Makes each call that `applies` picks, on 3 rows of 8 as changed by `change`, and expects nothing to be written.
void expect_status(status wanted, int line, bool (*applies)(const Call&), const std::function<void(Call&)>& change) {
  static const std::vector<Case> variants = cases_of("lengths", 8, 8);
  for (const Case& c : variants) {
    for (const int way : {0, 1, 2}) {
      const Values before(200, 0x3C003C00);
      Elements memory(exact::float32, before);
      const auto at = [&](std::size_t i, Format format) { return Address{memory.at(i).bytes, format.size()}; };
      const Call usual{static_cast<const Variant&>(c),
                       1,
                       {at(0, c.input), {3, 8}, {10, 1}},
                       {at(50, c.output), {3, 8}, {10, 1}},
                       at(100, c.columns),
                       at(150, c.columns),
                       way,
                       way == 1,
                       {&memory}};
      if (!applies(usual)) continue;
      Call call = usual;
      change(call);
      EXPECT_STREQ(describe(subject::run(call)), describe(wanted)) << c.name() << ", way " << way << ", line " << line;
      EXPECT_TRUE(memory.values() == before) << c.name() << ", line " << line;
    }
  }
}
#define EXPECT_STATUS(wanted, condition, ...)                                                \
  expect_status(                                                                             \
      status::wanted, __LINE__, []([[maybe_unused]] const Call& call) { return condition; }, \
      [&](Call& call) { __VA_ARGS__; })
#define EXPECT_STATUS_OF_ALL(wanted, ...) EXPECT_STATUS(wanted, true, __VA_ARGS__)

bool keeps_type(const Call& call) { return call.input == call.output; }
bool has_bias(const Call& call) { return call.function == Function::layer_norm; }

// Of an element of `of`'s size, where it ends as the element at `last` does.
Address ending_with(Address last, Address of) { return Address{(last + 1).bytes, of.size} - 1; }

TEST_P(Arguments, ThatAreWrongAreNamedAndNothingIsWritten) {
  EXPECT_STATUS_OF_ALL(shape_mismatch, call.out.sizes[0] = 2);
  EXPECT_STATUS_OF_ALL(shape_mismatch, call.out.sizes[1] = 9);
  EXPECT_STATUS_OF_ALL(shape_mismatch, call.in.sizes[0] = 0);
  EXPECT_STATUS_OF_ALL(shape_mismatch, call.in.sizes[0] = 1);
  EXPECT_STATUS_OF_ALL(shape_mismatch, std::swap(call.out.sizes[0], call.out.sizes[1]));

  EXPECT_STATUS(overlap, keeps_type(call), call.out.data = call.in.data + 1);
  EXPECT_STATUS(overlap, !keeps_type(call), call.out.data = call.in.data);
  EXPECT_STATUS_OF_ALL(overlap, call.out.data = call.in.data + 10);
  EXPECT_STATUS_OF_ALL(overlap, call.out.data = ending_with(call.in.data + 27, call.out.data));
  EXPECT_STATUS_OF_ALL(overlap, call.in.data = ending_with(call.out.data + 27, call.in.data));
  EXPECT_STATUS_OF_ALL(overlap, call.out = {call.in.data, {3, 8}, {8, 1}});
  EXPECT_STATUS(overlap, !call.is_on_tensors, call.out.strides[0] = 7);
  EXPECT_STATUS(overlap, !call.is_on_tensors, call.in.strides[0] = 0, call.out = call.in);
  EXPECT_STATUS(overlap, is_norm(call.function), call.weight = ending_with(call.out.data + 27, call.weight));
  EXPECT_STATUS(overlap, is_norm(call.function), call.out = call.in, call.weight = call.in.data);
  EXPECT_STATUS(overlap, has_bias(call), call.bias = Address{call.out.data.bytes, call.bias.size} - 7);

  EXPECT_STATUS_OF_ALL(null_pointer, call.in.data = {});
  EXPECT_STATUS_OF_ALL(null_pointer, call.out.data = {});
  EXPECT_STATUS_OF_ALL(misaligned, call.in.data.bytes += call.input.size() / 2);
  EXPECT_STATUS_OF_ALL(misaligned, call.out.data.bytes += call.output.size() / 2);
  EXPECT_STATUS(misaligned, is_norm(call.function), call.weight.bytes += call.columns.size() / 2);
  EXPECT_STATUS(misaligned, has_bias(call), call.bias.bytes += call.columns.size() / 2);
  EXPECT_STATUS_OF_ALL(bad_layout, call.in.strides[0] = SIZE_MAX / 2);
  EXPECT_STATUS_OF_ALL(bad_layout, call.out.strides[0] = SIZE_MAX - 9);
  EXPECT_STATUS_OF_ALL(bad_layout, call.in.sizes[0] = call.out.sizes[0] = SIZE_MAX / 8);

  for (const float x : {-1e-5F, -0x1p-149F, -HUGE_VALF, NAN, -NAN}) {
    EXPECT_STATUS(bad_epsilon, is_norm(call.function), call.parameter = x);
  }
  for (const float x : {HUGE_VALF, -HUGE_VALF, NAN, -NAN}) {
    EXPECT_STATUS(bad_scale, !is_norm(call.function), call.parameter = x);
  }
}

TEST_P(Arguments, ThatOnlyTensorsCanHaveWrong) {
  EXPECT_STATUS(repeated_output, call.is_on_tensors, call.out.strides[0] = 7);
  EXPECT_STATUS(repeated_output, call.is_on_tensors, call.out.strides[1] = 0);
  EXPECT_STATUS(shape_mismatch, call.is_on_tensors, call.out.sizes = {1, 3, 8}, call.out.strides = {0, 10, 1});
  EXPECT_STATUS(overlap, call.is_on_tensors, call.out = {call.in.data, {3, 8}, {1, 3}});
  EXPECT_STATUS(bad_view, call.is_on_tensors, call.in.sizes = call.in.strides = Sizes(9, 1));
  EXPECT_STATUS(bad_view, call.is_on_tensors, call.out.strides = {1});
}

TEST_P(Arguments, MayBeEmpty) {
  EXPECT_STATUS_OF_ALL(ok, call.in.sizes[0] = call.out.sizes[0] = 0);
  EXPECT_STATUS_OF_ALL(ok, call.in.sizes[1] = call.out.sizes[1] = 0);
  EXPECT_STATUS_OF_ALL(ok, call.in = call.out = {{}, {0, 8}, {8, 1}});
  EXPECT_STATUS_OF_ALL(ok, call.in = call.out = {{}, {SIZE_MAX, 0}, {0, 1}});
  EXPECT_STATUS(ok, call.is_on_tensors, call.in = call.out = {{}, {SIZE_MAX, 0, SIZE_MAX, 8}, {1, 2, 3, 4}});
}

std::vector<Case> cases_for(const Variant& variant, const char* family) {
  std::vector<Case> cases = cases_of(family, 0, 5000);
  cases.erase(std::remove_if(cases.begin(), cases.end(), [&](const Case& c) { return !(variant == c); }), cases.end());
  for (auto& count : entered) count = 0;
  return cases;
}

// The stages are 1, float; 2, double; 3, pairs of doubles, which a norm lacks; and 4, long numbers. Outputs of float
// start at the second.
TEST_P(Stages, AreEachReachedAndNeeded) {
  for (const Case& variant : cases_of("lengths", 1, 1)) {
    const std::vector<Case> cases = cases_for(variant, "midpoints");
    const auto wrong_up_to = [&](int stage) {
      last_allowed_stage = stage;
      const auto count =
          std::count_if(cases.begin(), cases.end(), [](const Case& c) { return !faults_alone({c}).empty(); });
      last_allowed_stage = 5;
      return count;
    };
    const int first = variant.output == exact::float32 ? 2 : 1;
    auto wrong_before = wrong_up_to(first);
    for (int stage = first + 1; stage <= 4; ++stage) {
      if (stage == 3 && is_norm(variant.function)) continue;
      const auto wrong = wrong_up_to(stage);
      EXPECT_GT(entered[stage], 0U) << variant.name() << ", stage " << stage;
      EXPECT_LT(wrong, std::exchange(wrong_before, wrong)) << variant.name() << ", stage " << stage;
    }
    EXPECT_EQ(wrong_before, 0) << variant.name();
  }
}

// Stage 5 is a softmax's alone, and only for what stage 4 can neither prove nor reason out.
TEST_P(Stages, OfGrowingPrecisionIsReachedOnlyWhereNeeded) {
  for (const Case& variant : cases_of("lengths", 1, 1)) {
    if (is_norm(variant.function)) continue;
    for (const char* family : {"known", "ties", "midpoints"}) {
      EXPECT_NO_FAULTS(faults_alone(cases_for(variant, family)));
      EXPECT_EQ(entered[5], 0U) << variant.name() << ", " << family;
    }
    for (const Case& c : cases_for(variant, "deep")) {
      entered[5] = 0;
      EXPECT_NO_FAULTS(faults_alone({c}));
      EXPECT_GT(entered[5], 0U) << c.label;
    }
  }
}

// Stage 2 counts the registers that it gets after a first try. The scalar code starts there.
TEST_P(Stages, AfterTheFirstAreRareInUsualRows) {
  for (const Case& variant : cases_of("lengths", 1, 1)) {
    SCOPED_TRACE(variant.name());
    const std::vector<Case> cases = cases_for(variant, "usual");
    EXPECT_NO_FAULTS(faults_alone(cases));
    EXPECT_LE(entered[2], cases.size() * cases[0].in.size() * (GetParam() == "scalar" ? 101 : 1) / 100);
    EXPECT_LE(entered[3], variant.output == exact::float32 ? cases.size() / 10 : 0);
    EXPECT_EQ(entered[4], 0U);
  }
}

// A norm's would otherwise need the last stage for many outputs, and a softmax's the second for each copy.
TEST_P(Stages, ThatAreSlowAreSparedInAwkwardRows) {
  for (const Case& c : cases_of("awkward", 0, long_row)) {
    for (auto& count : entered) count = 0;
    EXPECT_NO_FAULTS(faults_alone({c}));
    EXPECT_EQ(entered[4], 0U) << c.label;
    if (is_norm(c.function) || c.output == exact::float32 || GetParam() == "scalar") continue;
    EXPECT_LE(entered[2], c.in.size() / 50) << c.label;
  }
}

// Without their own routes, nearly every register of these would go to the second stage.
TEST_P(Stages, AfterTheFirstAreRareInTinyHugeAndTiedRows) {
  if (GetParam() == "scalar") GTEST_SKIP() << "the scalar code starts at the second stage";
  for (const Case& c : cases_of("quick")) {
    for (auto& count : entered) count = 0;
    EXPECT_NO_FAULTS(faults_alone({c}));
    // Outputs of float have no first stage, and a weight of float is aimed near a tie, but not always on it.
    if (c.columns == exact::float32) continue;
    EXPECT_LE(entered[2], 10U) << c.label;
  }
}

// SIMD first sums rough terms, and then if it must the precise ones. Each decides some rows.
TEST_P(Stages, InPairsSumARowOnceOrTwice) {
  std::set<std::size_t> sums;
  for (const Case& c : cases_of("half ties")) {
    for (auto& count : entered) count = 0;
    EXPECT_NO_FAULTS(faults_alone({c}));
    if (entered[3] != 0 && entered[4] == 0) sums.insert(entered[3]);
  }
  EXPECT_EQ(sums, (GetParam() == "scalar" ? std::set<std::size_t>{1} : std::set<std::size_t>{1, 2}));
}

HALF16_ON_EACH_PATH(Results);
HALF16_ON_EACH_PATH(Batches);
HALF16_ON_EACH_PATH(Tensors);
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
