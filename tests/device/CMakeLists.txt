half16_require_device_harness(device)

# The static runtime lets a test program run on a machine that has only the driver.
add_library(half16_device_harness STATIC harness.cpp)
target_link_libraries(half16_device_harness PUBLIC half16_ptxsim PRIVATE CUDA::cudart_static)

half16_add_test(device_test apply_calls.cu array_test.cpp function_test.cpp harness_test.cpp type_test.cpp)
target_link_libraries(device_test PRIVATE half16_expected)
half16_embed_ptx(device_test harness_ptx harness_kernels.cu)
half16_embed_ptx(device_test array_ptx array_kernels.cu)

# The second build has the flags of a PyTorch extension, and reaches the instructions that came with compute_80.
foreach(source function type)
  half16_embed_ptx(device_test ${source}_plain_ptx ${source}_kernels.cu)
  half16_embed_ptx(device_test ${source}_fast_math_ptx ${source}_kernels.cu -arch=compute_80 --use_fast_math ${pytorch_macros})
endforeach()
