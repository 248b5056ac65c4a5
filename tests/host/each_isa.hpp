// Runs a suite of tests once for each instruction set, under names such as Isa/Arrays.Test/avx512.
#pragma once

#include <gtest/gtest.h>

#include "host/subject.hpp"

class EachIsa : public testing::TestWithParam<const char*> {
  void SetUp() override {
    if (!subject::use_isa(GetParam())) GTEST_SKIP() << "this CPU has no " << GetParam();
  }
};

#define HALF16_FOR_EACH_ISA(suite)                                            \
  using suite = EachIsa;                                                      \
  INSTANTIATE_TEST_SUITE_P(Isa, suite, testing::ValuesIn(subject::isa_names), \
                           [](const auto& test) { return std::string(test.param); })
