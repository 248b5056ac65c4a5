// HALF16_ON_EACH_PATH(Suite) runs every TEST_P(Suite, Name) once on each of support::paths(), as Suite.Name/avx512.
// Suite is OnEachPath or a class derived from it, and GetParam() is the path's name.
#pragma once

#include <gtest/gtest.h>

#include "support/paths.hpp"

class OnEachPath : public testing::TestWithParam<std::string> {
  void SetUp() final {
    if (!support::use_path(GetParam())) GTEST_SKIP() << "this machine has no " << GetParam();
  }
};

#define HALF16_ON_EACH_PATH(Suite) \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(support::paths()), [](const auto& test) { return test.param; })
