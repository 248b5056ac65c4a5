// What the manual says of a thread or of the process holds across shared libraries.
#include <gtest/gtest.h>

#include "shared_library/library.hpp"

TEST(SharedLibrary, LeavesTheCauseOfARefusalForItsCaller) {
  EXPECT_EQ(argmax_of_null_in_library(), cudaErrorInvalidValue);
  EXPECT_EQ(h16::device::last_status(), h16::status::null_pointer);
}

TEST(SharedLibrary, UsesTheInstructionSetThatTheProgramChose) {
  if (isa_in_library() == h16::isa::scalar) GTEST_SKIP() << "this CPU has no other instruction set";
  ASSERT_TRUE(h16::use_isa(h16::isa::scalar));
  EXPECT_EQ(isa_in_library(), h16::isa::scalar);
}
