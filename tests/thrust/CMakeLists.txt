if(NOT CMAKE_CUDA_COMPILER)
  half16_skip_test(thrust "the CUDA toolkit, which has Thrust, was not found")
  return()
endif()
include(${PROJECT_SOURCE_DIR}/cmake/thrust.cmake)
include(${PROJECT_SOURCE_DIR}/tests/device/harness.cmake)

# Optimizing the host code would take longer than running it.
set(CMAKE_CXX_FLAGS_RELEASE "")
set(CMAKE_CUDA_FLAGS_RELEASE -DNDEBUG)

# Not half16_add_test, because the three programs have tests of the same names.
function(half16_add_thrust_test system source)
  set(name thrust_${system}_test)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE half16_expected half16_reference GTest::gtest_main ${ARGN})
  gtest_discover_tests(${name} TEST_PREFIX thrust.${system}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

half16_add_thrust_test(cpp host_test.cpp half16_thrust_CPP)
half16_add_thrust_test(omp host_test.cpp half16_thrust_OMP)
half16_add_thrust_test(cuda cuda_test.cu)
# Half as many kernels, and less work on each.
target_compile_definitions(thrust_cuda_test PRIVATE THRUST_FORCE_32_BIT_OFFSET_TYPE)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  target_compile_options(thrust_cuda_test PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--Ofast-compile=max>)
endif()
half16_embed_ptx(thrust_cuda_test block_ptx block_kernels.cu --use_fast_math ${pytorch_macros})
