half16_end_of_quick_tests()

add_library(half16_ptxsim STATIC approximate.cpp collective.cpp compare.cpp convert.cpp floating.cpp integer.cpp
                                 matrix.cpp memory.cpp module.cpp opcode.cpp ordering.cpp parse.cpp races.cpp
                                 running_block.cpp scheduler.cpp shadow.cpp warp.cpp)
# It runs billions of instructions, so it is optimized in every build type.
target_compile_options(half16_ptxsim PRIVATE -O2 -frounding-math)

half16_add_test(ptxsim concurrency_test.cpp ptxsim_test.cpp OPTIONS -O0 LIBRARIES half16_ptxsim)
