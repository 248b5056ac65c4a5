half16_require_cuda(device)

# The static runtime lets a test program run on a machine that has only the driver.
add_library(half16_device_harness STATIC harness.cpp)
target_link_libraries(half16_device_harness PUBLIC half16_ptxsim PRIVATE CUDA::cudart_static)

add_library(half16_device_launches STATIC launches.cpp simulated_streams.cpp)
target_link_libraries(half16_device_launches PUBLIC half16_device_harness PRIVATE CUDA::cudart_static)
target_compile_options(half16_device_launches INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:--no-compress>)
foreach(call __cudaRegisterFatBinary __cudaRegisterFunction cudaGetLastError cudaThreadExchangeStreamCaptureMode)
  target_link_options(half16_device_launches INTERFACE LINKER:--wrap=${call})
endforeach()
foreach(call cudaLaunchKernelExC cudaMemsetAsync cudaMallocAsync cudaFreeAsync cudaStreamIsCapturing)
  target_link_options(half16_device_launches INTERFACE LINKER:--wrap=${call},--wrap=${call}_ptsz)
endforeach()

# As objects, these take the place of the CPU's paths in half16_support.
half16_add_objects(half16_device_paths paths.cpp OPTIONS -O0)

set(CMAKE_CUDA_FLAGS_RELEASE "") # Unoptimized, the files keep functions for the linker to confuse.
half16_add_objects(device_plain_file own_file.cu OPTIONS -DCALLS_OF_THIS_FILE=calls_of_plain_file
                   LIBRARIES half16_device_launches)
half16_add_objects(device_per_thread_file own_file.cu LIBRARIES half16_device_launches
                   OPTIONS -DCALLS_OF_THIS_FILE=calls_of_per_thread_file --default-stream=per-thread)
set_target_properties(device_plain_file PROPERTIES CUDA_ARCHITECTURES 75-virtual)
set_target_properties(device_per_thread_file PROPERTIES CUDA_ARCHITECTURES 80-virtual)

half16_add_test(device.arrays apply_calls.cu array_test.cpp
                OPTIONS $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda> ${device_fast_math} ${checks_at_o1}
                LIBRARIES half16_expected half16_device_launches device_plain_file device_per_thread_file)

half16_add_test(device function_test.cpp harness_test.cpp type_test.cpp OPTIONS -O1 LIBRARIES half16_expected)
half16_embed_ptx(device_test harness_ptx harness_kernels.cu)
half16_add_kernels(device_test function function_kernels.cu)
half16_add_kernels(device_test type type_kernels.cu)

half16_add_test(device.bfloat16 function_test.cpp OPTIONS -O1 LIBRARIES half16_expected_bfloat16)
half16_add_kernels(device_bfloat16_test bfloat16_function function_kernels.cu -DHALF16_TEST_BFLOAT16)

half16_add_test(device.concurrency concurrency_calls.cu concurrency_test.cpp launches_kernels.cu launches_test.cpp
                OPTIONS ${checks_at_o1} LIBRARIES half16_device_launches)
