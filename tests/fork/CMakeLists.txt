half16_end_of_quick_tests()

# The library's fork handler must be there before its first call, so each test needs the new process that CTest gives it.
add_library(fork_other_library SHARED other_library.cpp)
target_link_libraries(fork_other_library PRIVATE OpenMP::OpenMP_CXX)
half16_add_test(fork.default fork_test.cpp OPTIONS -O0 ${OpenMP_CXX_FLAGS} LIBRARIES fork_other_library ${OpenMP_CXX_FLAGS})

if(HALF16_CLANG)
  execute_process(COMMAND ${HALF16_CLANG} -print-resource-dir OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE)
  find_library(HALF16_LIBOMP omp HINTS ${resources}/../..)
endif()
if(HALF16_LIBOMP)
  half16_add_test(fork.libomp fork_test.cpp other_library.cpp COMPILER ${HALF16_CLANG} OPTIONS -O0 -fopenmp
                  LIBRARIES ${HALF16_LIBOMP})
else()
  half16_skip_test(fork.libomp "clang or LLVM's libomp was not found")
endif()
