// Runs a test suite on both builds of a kernel source. CMakeLists.txt has their flags.
#pragma once
#include <gtest/gtest.h>

#include "device/harness.hpp"

struct Build {
  const char* name;
  const char* ptx;
  int architecture;
};

inline std::ostream& operator<<(std::ostream& stream, const Build& build) { return stream << build.name; }

class OnEachBuild : public testing::TestWithParam<Build> {
 protected:
  void SetUp() override {
    if (!harness::supports_architecture(GetParam().architecture)) GTEST_SKIP() << "this GPU is too old for the build";
    kernels_ = std::make_unique<harness::Kernels>(GetParam().ptx);
  }
  harness::Kernels& kernels() { return *kernels_; }

 private:
  std::unique_ptr<harness::Kernels> kernels_;
};

#define HALF16_ON_EACH_BUILD(Suite, source)                                                                    \
  extern "C" const char source##_plain_ptx[], source##_fast_math_ptx[];                                        \
  using Suite = OnEachBuild;                                                                                   \
  INSTANTIATE_TEST_SUITE_P(                                                                                    \
      , Suite,                                                                                                 \
      testing::Values(Build{"plain", source##_plain_ptx, 75}, Build{"fast_math", source##_fast_math_ptx, 80}), \
      testing::PrintToStringParamName())
