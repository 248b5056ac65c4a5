// Every function against MPFR, as a scalar, in half16x2 and over arrays.
#include <array>

#include "host/subject.hpp"
#include "reference/binary16.hpp"
#include "reference/expected.hpp"
#include "support/each_path.hpp"
#include "support/guarded.hpp"

namespace {

using reference::Bits;
using reference::Cases;

constexpr Bits unwritten = 0x5A5A;

subject::Columns arguments(const Cases& cases) {
  return {cases.size(), cases.x.data(), cases.y.data(), cases.z.data(), cases.n.data()};
}

void check(subject::Functions functions, bool high_lane = false) {
  for (const subject::Function& function : functions) {
    const Cases cases = reference::expected(function.name);
    std::vector<Bits> value(cases.value.size(), unwritten);
    std::vector<Bits> second(cases.second.size(), unwritten);
    std::vector<long long> integer(cases.integer.size(), unwritten);
    subject::Columns columns = arguments(cases);
    columns.value = value.data();
    columns.second = second.data();
    columns.integer = integer.data();
    columns.high_lane = high_lane;
    function.run(columns);
    std::string wrong;
    if (!value.empty()) wrong += wrong_values(cases, value.data());
    if (!second.empty()) wrong += wrong_seconds(cases, second.data());
    if (!integer.empty()) wrong += wrong_integers(cases, integer.data());
    EXPECT_EQ(wrong, "");
  }
}

TEST(Functions, ScalarsAreCorrectlyRounded) { check(subject::scalar_functions()); }
TEST(Functions, LowLanesAreCorrectlyRounded) { check(subject::packed_functions(), false); }
TEST(Functions, HighLanesAreCorrectlyRounded) { check(subject::packed_functions(), true); }

TEST(Functions, SignOperationsKeepTheBitsOfNans) {
  int checked = 0;
  for (const subject::Function& function : subject::scalar_functions()) {
    const std::string name = function.name;
    if (name != "neg" && name != "abs" && name != "fabs" && name != "copysign") continue;
    const Cases cases = reference::expected(name);
    std::vector<Bits> value(cases.size());
    subject::Columns columns = arguments(cases);
    columns.value = value.data();
    function.run(columns);
    EXPECT_TRUE(value == cases.value) << name;
    ++checked;
  }
  EXPECT_GE(checked, 4);
}

using Arrays = OnEachPath;
HALF16_ON_EACH_PATH(Arrays);

TEST_P(Arrays, AreCorrectlyRounded) { check(subject::array_functions()); }

// Rows spread over all of `cases`, so that one vector holds unlike values: a NaN, a tiny one, a huge one.
Cases scattered(const Cases& cases, std::size_t size) {
  Cases rows;
  rows.name = cases.name;
  for (std::size_t i = 0; i < size; ++i) {
    const std::size_t row = (size + i) * 40503 % cases.size();
    for (const auto column : {&Cases::x, &Cases::y, &Cases::z, &Cases::value}) {
      if (!(cases.*column).empty()) (rows.*column).push_back((cases.*column)[row]);
    }
  }
  return rows;
}

// With the output apart, and then in place of each input.
void check_between_guards(const subject::Function& function, const Cases& rows, std::array<Guarded<Bits>, 4>& pages,
                          Edge edge) {
  for (std::size_t output = 0; output < pages.size(); ++output) {
    const std::vector<Bits> blank(rows.size(), unwritten);
    const std::array<const std::vector<Bits>*, 4> contents = {&blank, &rows.x, &rows.y, &rows.z};
    if (contents[output]->size() != rows.size()) continue;
    std::array<Bits*, 4> arrays{};
    for (std::size_t i = 0; i < pages.size(); ++i) arrays[i] = pages[i].place(*contents[i], edge);
    function.run({rows.size(), arrays[1], arrays[2], arrays[3], nullptr, arrays[output]});
    ASSERT_EQ(wrong_values(rows, arrays[output]), "");
    ASSERT_TRUE(pages[output].surroundings_are_intact()) << rows.name << " of " << rows.size();
  }
}

TEST_P(Arrays, TakeAnyLengthAndAlignmentAndTouchNothingElse) {
  std::array<Guarded<Bits>, 4> pages;
  for (const subject::Function& function : subject::array_functions()) {
    const Cases cases = reference::expected(function.name);
    // The loop is shared, so one function of each arity takes every length.
    const bool thorough = cases.name == "exp" || cases.name == "pow" || cases.name == "fma";
    for (std::size_t size = 1; size <= longest_guarded_array; size += thorough ? 1 : 37) {
      const Cases rows = scattered(cases, size);
      for (const Edge edge : edges) ASSERT_NO_FATAL_FAILURE(check_between_guards(function, rows, pages, edge));
    }
  }
}

TEST_P(Arrays, OfLengthZeroMayBeNull) {
  for (const subject::Function& function : subject::array_functions()) {
    Bits output = unwritten;
    function.run({0, nullptr, nullptr, nullptr, nullptr, &output});
    EXPECT_EQ(output, unwritten) << function.name;
    function.run({});
  }
}

}  // namespace
