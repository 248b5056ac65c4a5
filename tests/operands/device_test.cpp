// Integers, floats and doubles count at their exact values in device code.
#include <gtest/gtest.h>

#include "device/harness.hpp"
#include "operands/judge.hpp"

#if defined(HALF16_TEST_BFLOAT16)
#define PTX operands_bfloat16_ptx
#else
#define PTX operands_ptx
#endif
extern "C" const char PTX[];

// The rows next to a midpoint start each run.
TEST(DeviceOperands, CountExactlyBesidePairsAndInAtomics) {
  harness::Kernels kernels(PTX);
  std::vector<std::string> names = names_on_every_path();
  names.insert(names.end(), {"remainder_x_double", "atan2_x_Long", "add_x_Long"});
  for (const std::string& name : names) {
    const Problem& whole = problem_for(name);
    Problem sample{name, {}, {}};
    for (std::size_t i = 0; i < whole.rows.size(); ++i) {
      if (i % rows_in_a_run != 0 && i % 13 != 0) continue;
      sample.rows.push_back(whole.rows[i]);
      sample.right.push_back(whole.right[i]);
    }
    EXPECT_EQ(wrong_results(sample, kernels.map<std::uint16_t>(name, sample.rows)), "");
  }
}
