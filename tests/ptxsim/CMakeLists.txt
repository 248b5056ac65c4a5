half16_end_of_quick_tests()

add_library(half16_ptxsim STATIC approximate.cpp collective.cpp compare.cpp convert.cpp floating.cpp integer.cpp
                                 matrix.cpp memory.cpp module.cpp opcode.cpp ordering.cpp parse.cpp races.cpp
                                 running_block.cpp scheduler.cpp shadow.cpp warp.cpp)
# It runs billions of instructions, so it is optimized in every build type.
target_compile_options(half16_ptxsim PRIVATE -O2 -frounding-math -ffp-contract=off)
# Its loops over the 32 lanes of a warp suit SIMD. Only the GPU bundle runs on another machine.
if(NOT HALF16_GPU_BUNDLE)
  target_compile_options(half16_ptxsim PRIVATE -march=native)
endif()

half16_add_test(ptxsim concurrency_test.cpp ptxsim_test.cpp OPTIONS -O0 LIBRARIES half16_ptxsim)
