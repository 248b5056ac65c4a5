find_package(GTest REQUIRED)
find_program(HALF16_CLANG clang++)
find_program(HALF16_AARCH64_CXX aarch64-linux-gnu-g++)
find_program(HALF16_QEMU qemu-aarch64)
find_path(HALF16_GTEST_SOURCE src/gtest-all.cc PATHS /usr/src/googletest/googletest)

# What PyTorch defines when it builds an extension.
set(pytorch_macros -D__CUDA_NO_HALF_OPERATORS__ -D__CUDA_NO_HALF_CONVERSIONS__ -D__CUDA_NO_HALF2_OPERATORS__)

# half16_add_test(name sources...): one GoogleTest program, registered with CTest.
function(half16_add_test name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE half16::half16 GTest::gtest_main)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

# half16_add_cell_program(suite cell objects...): links the library half16_SUITE_tests to one build of its subject.
function(half16_add_cell_program suite cell)
  add_executable(half16_${suite}_${cell} ${ARGN})
  target_link_libraries(half16_${suite}_${cell} PRIVATE half16_${suite}_tests)
  gtest_discover_tests(half16_${suite}_${cell} TEST_PREFIX ${suite}.${cell}. NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60)
endfunction()

# half16_skip_test(name reason): stands in for tests that cannot be built here, so that CTest reports them skipped.
function(half16_skip_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: ")
endfunction()

# half16_require_device_harness(name): without nvcc, reports `name` skipped and leaves the calling file.
macro(half16_require_device_harness name)
  if(NOT CMAKE_CUDA_COMPILER)
    half16_skip_test(${name} "nvcc was not found")
    return()
  endif()
  include(${PROJECT_SOURCE_DIR}/tests/device/harness.cmake)
endmacro()

# The device harness loads PTX with calls that came in CUDA 12.8.
if(CMAKE_CUDA_COMPILER AND CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.8)
  message(STATUS "half16: the CUDA tests need nvcc 12.8 or later, so they are skipped")
  half16_skip_test(cuda "nvcc ${CMAKE_CUDA_COMPILER_VERSION} is older than 12.8, so the tests treat it as not found")
  set(CMAKE_CUDA_COMPILER OFF)
endif()

include(GoogleTest)
half16_add_subdirectories(reference) # The suites read its targets' properties.
