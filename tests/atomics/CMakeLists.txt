half16_require_device_harness(atomics)

half16_add_test(atomics_test atomics_test.cpp)
target_compile_options(atomics_test PRIVATE -O0)
target_link_libraries(atomics_test PRIVATE half16_expected)
half16_embed_ptx(atomics_test atomics_plain_ptx kernels.cu)
half16_embed_ptx(atomics_test atomics_fast_math_ptx kernels.cu -arch=compute_80 --use_fast_math ${pytorch_macros})
