// Integers, floats and doubles count at their exact values, on every path of the CPU.
#include "operands/judge.hpp"
#include "operands/subject.hpp"
#include "support/each_path.hpp"

namespace {

void check(const std::vector<std::string>& names, Path path) {
  for (const std::string& name : names) {
    const Problem& problem = problem_for(name);
    EXPECT_EQ(wrong_results(problem, run_call(name, path, problem.rows)), "");
  }
}

TEST(Operands, CountExactlyBesideSingleValuesAndPairs) {
  check(names_on_single_values(), Path::single_values);
  check(names_on_every_path(), Path::single_values);
  check(names_on_every_path(), Path::pairs);
}

using ArrayOperands = OnEachPath;
HALF16_ON_EACH_PATH(ArrayOperands);

TEST_P(ArrayOperands, CountExactlyInApplyAndFuse) {
  check(names_on_every_path(), Path::arrays);
#define NAME(name, ...) #name,
  check({CALLS_IN_FUSE(NAME)}, Path::fused);
}

}  // namespace
