find_path(HALF16_GEMMLOWP gemmlowp/fixedpoint/fixedpoint.h)
if(HALF16_GEMMLOWP)
  half16_add_test(quant.frameworks frameworks_test.cpp OPTIONS -O1 ${sanitize} -I${PROJECT_SOURCE_DIR}/examples
                  -DHALF16_TFLITE_OUTPUTS="${CMAKE_CURRENT_SOURCE_DIR}/tflite_outputs.txt")
  target_include_directories(quant_frameworks_test SYSTEM PRIVATE ${HALF16_GEMMLOWP})
else()
  half16_skip_test(quant.frameworks "gemmlowp was not found")
endif()

# One build of the checks, linked to each subject.
half16_add_objects(quant_checks paths_test.cpp OPTIONS -O1)
half16_add_test(quant.default subject.cpp OPTIONS -O2 LIBRARIES quant_checks EMULATE_AVX512)

half16_end_of_quick_tests()

half16_add_test(quant.sanitized subject.cpp OPTIONS -O0 ${sanitize} LIBRARIES quant_checks)
half16_add_test(quant.clang_fast_math subject.cpp COMPILER ${HALF16_CLANG} OPTIONS -O2 -march=native -ffast-math
                LIBRARIES quant_checks half16_flush_to_zero)
half16_add_aarch64_test(quant.aarch64 subject.cpp paths_test.cpp OPTIONS -O1
                        LIBRARIES half16_aarch64_flush_to_zero FILTER */neon)

half16_require_cuda(quant.device)

half16_add_test(quant.device subject.cu OPTIONS ${device_fast_math}
                LIBRARIES quant_checks half16_device_paths half16_device_launches)
