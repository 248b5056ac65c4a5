if(NOT CMAKE_CUDA_COMPILER)
  half16_skip_test(device "nvcc was not found")
  return()
endif()
include(harness.cmake)

# The static runtime lets a test program run on a machine that has only the driver.
add_library(half16_device_harness STATIC harness.cpp)
target_link_libraries(half16_device_harness PUBLIC half16_ptxsim PRIVATE CUDA::cudart_static)

half16_add_test(device_test harness_test.cpp)
half16_embed_ptx(device_test harness_ptx harness_kernels.cu)
