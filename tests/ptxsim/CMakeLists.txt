add_library(half16_ptxsim STATIC approximate.cpp collective.cpp compare.cpp convert.cpp floating.cpp integer.cpp
                                 memory.cpp module.cpp opcode.cpp parse.cpp warp.cpp)
target_include_directories(half16_ptxsim PUBLIC ${PROJECT_SOURCE_DIR}/tests)
# It runs billions of instructions, so it is optimized in every build type.
target_compile_options(half16_ptxsim PRIVATE -O2 -frounding-math)

half16_add_test(ptxsim_test ptxsim_test.cpp)
target_link_libraries(ptxsim_test PRIVATE half16_ptxsim)
