// A piece that no cubic fits still gives the right result, by the kernel. So only this would notice a loss of them.
#include <gtest/gtest.h>

#include "half16/half16.hpp"

namespace {

#if HALF16_X86 || HALF16_ARM

template <class Kernel>
int expect_cover(const char* name) {
  if constexpr (h16::detail::cubics<Kernel>::exist) {
    int inputs = 0;
    int covered = 0;
    for (unsigned bits = 0; bits < 0x10000; ++bits) {
      const auto x = h16::half16::from_bits(static_cast<std::uint16_t>(bits));
      if (!(fabs(x) < 16)) continue;
      ++inputs;
      covered += h16::detail::table_of<Kernel>.covers(x) ? 1 : 0;
    }
    EXPECT_GE(covered, inputs * 98 / 100) << name;
    return 1;
  } else {
    return 0;
  }
}

TEST(Pieces, CoverNearlyAllInputsBelow16) {
  int tables = 0;
#define EXPECT_COVER(name) tables += expect_cover<h16::detail::name##_kernel>(#name);
  HALF16_UNARY_FUNCTIONS(EXPECT_COVER)
  EXPECT_GE(tables, 16);
}

#else

TEST(Pieces, CoverNearlyAllInputsBelow16) { GTEST_SKIP() << "this target has no tables"; }

#endif

}  // namespace
