if(NOT CMAKE_CUDA_COMPILER)
  half16_skip_test(atomics "nvcc was not found")
  return()
endif()
include(${PROJECT_SOURCE_DIR}/tests/device/harness.cmake)

half16_add_test(atomics_test atomics_test.cpp)
target_compile_options(atomics_test PRIVATE -O0)
target_link_libraries(atomics_test PRIVATE half16_expected)
half16_embed_ptx(atomics_test atomics_plain_ptx kernels.cu)
half16_embed_ptx(atomics_test atomics_fast_math_ptx kernels.cu -arch=compute_80 --use_fast_math
                 -D__CUDA_NO_HALF_OPERATORS__ -D__CUDA_NO_HALF_CONVERSIONS__ -D__CUDA_NO_HALF2_OPERATORS__)
