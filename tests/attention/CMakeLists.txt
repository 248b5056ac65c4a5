half16_end_of_quick_tests()

half16_add_objects(attention_case_format cases.cpp OPTIONS -O0)
half16_add_program(attention_generate generate.cpp reference.cpp OPTIONS -O1
                   LIBRARIES attention_case_format half16_reference)
set(file ${CMAKE_CURRENT_BINARY_DIR}/cases.bin)
add_custom_command(
  OUTPUT ${file}
  COMMAND attention_generate ${CMAKE_CURRENT_SOURCE_DIR}/heads.txt ${file}.part
  COMMAND ${CMAKE_COMMAND} -E rename ${file}.part ${file}
  DEPENDS attention_generate heads.txt
  COMMENT "Working out the results of attention with MPFR")
configure_file(../reference/embedded_results.cpp.in results.cpp @ONLY)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/results.cpp)
set_source_files_properties(${embedded} PROPERTIES OBJECT_DEPENDS ${file})

# One build of the checks serves every subject, in both formats.
half16_add_objects(attention_checks attention_test.cpp trial.cpp ${embedded} OPTIONS -O0)
set(checks attention_checks attention_case_format)

set(probed -DHALF16_ATTENTION_STAGE_PROBE ${OpenMP_CXX_FLAGS})
half16_add_test(attention.default subject.cpp little_memory_test.cpp OPTIONS -O1 ${probed}
                LIBRARIES ${checks} ${OpenMP_CXX_FLAGS} EMULATE_AVX512)

# Every other build flushes subnormals.
set(flushed ${checks} half16_flush_to_zero)
set(as_bfloat16 -DHALF16_TEST_BFLOAT16)
half16_add_test(attention.bfloat16_fast_math subject.cpp
                OPTIONS -O2 -ffast-math -fsingle-precision-constant ${probed} ${as_bfloat16}
                LIBRARIES ${flushed} ${OpenMP_CXX_FLAGS})
half16_add_test(attention.clang_fast_math subject.cpp COMPILER ${HALF16_CLANG} OPTIONS -O2 -march=native -ffast-math
                LIBRARIES ${flushed} FILTER Results.*:Arguments.*)
half16_add_test(attention.bfloat16_portable_sanitized subject.cpp ../support/isa.cpp
                OPTIONS -O1 -DHALF16_PORTABLE ${as_bfloat16} ${sanitize_addresses}
                LIBRARIES ${flushed} FILTER Results.*/scalar:Arguments.*/scalar)

half16_add_objects(attention_aarch64_checks attention_test.cpp trial.cpp cases.cpp ${embedded}
                   COMPILER ${HALF16_AARCH64_CXX} OPTIONS -O0)
if(HALF16_AARCH64_CXX)
  add_custom_command(OUTPUT attention_aarch64_checks.results.o APPEND DEPENDS attention_checks ${file})
endif()
half16_add_aarch64_test(attention.aarch64_bfloat16 subject.cpp OPTIONS -O1 ${as_bfloat16}
                        LIBRARIES attention_aarch64_checks half16_aarch64_flush_to_zero FILTER Results.*/neon)

half16_require_cuda(attention.device)

set(on_device LIBRARIES ${checks} half16_device_paths half16_device_launches FILTER Results.*:Arguments.*)
half16_add_test(attention.device subject.cu ${on_device})
half16_add_test(attention.device_bfloat16_fast_math subject.cu OPTIONS ${device_fast_math} ${as_bfloat16} ${on_device})
