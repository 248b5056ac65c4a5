half16_add_objects(cast_checks host_test.cpp constant_checks.cpp OPTIONS -O1)
half16_add_objects(cast_arrays array_subject.cpp OPTIONS -O1)
half16_add_test(cast scalar_subject.cpp OPTIONS -O2 LIBRARIES cast_checks cast_arrays EMULATE_AVX512)

half16_add_compile_test(cast.compiles_only_the_pairs_called ${CMAKE_CXX_COMPILER} one_pair.cpp -S -o -)
set_tests_properties(cast.compiles_only_the_pairs_called PROPERTIES PASS_REGULAR_EXPRESSION "convert_step"
                                                                    FAIL_REGULAR_EXPRESSION "dtype;stochastic;map_each")

half16_end_of_quick_tests()

half16_add_test(cast.sanitized scalar_subject.cpp array_subject.cpp OPTIONS -O0 ${sanitize} LIBRARIES cast_checks
                FILTER -*ConvertIsExact*/scalar)

# The lanes are inline assembly, which flags cannot change, so these rebuild the scalar casts alone.
set(scalars scalar_subject.cpp OPTIONS ${native_fast_math} LIBRARIES cast_checks cast_arrays FILTER -*/scalar:*/avx*:*/neon)
half16_add_test(cast.native_fast_math ${scalars})
half16_add_test(cast.clang_native_fast_math ${scalars} COMPILER ${HALF16_CLANG})

half16_add_aarch64_test(cast.aarch64 host_test.cpp scalar_subject.cpp array_subject.cpp OPTIONS -O1
                        FILTER -*ConvertIsExact*/scalar:*Large*)

half16_require_cuda(cast.device)

half16_add_test(cast.device device_calls.cu device_test.cpp OPTIONS $<IF:$<COMPILE_LANGUAGE:CUDA>,-O0,-O1>
                ${device_fast_math} LIBRARIES half16_device_launches)
half16_add_kernels(cast_device_test cast kernels.cu)

# The calls on dtypes have too many kernels for tests/device to build twice, so their linkage is checked instead.
add_test(NAME cast.device.calls_are_local COMMAND ${CMAKE_NM} --demangle $<TARGET_FILE:cast_device_test>)
set_tests_properties(cast.device.calls_are_local PROPERTIES PASS_REGULAR_EXPRESSION " t cudaError h16::device::convert"
                     FAIL_REGULAR_EXPRESSION " [WV] (cudaError h16::|void h16::detail::map_kernel)")
