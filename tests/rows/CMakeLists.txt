# Makes the objects rows_cases${suffix}, which hold rows and their results. generate.cpp describes the arguments. With
# AARCH64 after them, it makes rows_aarch64_cases${suffix} too.
function(half16_add_row_cases suffix format company rounds)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/cases${suffix}.bin)
  set(activations ${CMAKE_CURRENT_SOURCE_DIR}/activations.txt)
  add_custom_command(
    OUTPUT ${file}
    COMMAND rows_generate ${activations} ${format} ${company} ${rounds} ${file}.part
    COMMAND ${CMAKE_COMMAND} -E rename ${file}.part ${file}
    DEPENDS rows_generate ${activations}
    COMMENT "Working out the results of rows with MPFR")
  configure_file(../reference/embedded_results.cpp.in results${suffix}.cpp @ONLY)
  set(embedded ${CMAKE_CURRENT_BINARY_DIR}/results${suffix}.cpp)
  set_source_files_properties(${embedded} PROPERTIES OBJECT_DEPENDS ${file})
  half16_add_objects(rows_cases${suffix} ${embedded})
  if(ARGN STREQUAL "AARCH64" AND HALF16_AARCH64_CXX AND NOT HALF16_QUICK_TESTS)
    half16_add_objects(rows_aarch64_cases${suffix} ${embedded} COMPILER ${HALF16_AARCH64_CXX})
    add_custom_command(OUTPUT rows_aarch64_cases${suffix}.results${suffix}.o APPEND DEPENDS rows_cases${suffix} ${file})
  endif()
endfunction()

half16_add_program(rows_generate generate.cpp exact.cpp midpoints.cpp OPTIONS -O0 LIBRARIES half16_reference)
half16_add_row_cases("" float16 alone 1 AARCH64)

# One build of the checks serves every subject, in all formats.
half16_add_objects(rows_tests rows_test.cpp OPTIONS -O0)
half16_add_objects(rows_checks batch.cpp OPTIONS -O1)
half16_add_objects(rows_case_reader cases.cpp OPTIONS -O1)
set(checks rows_tests rows_checks rows_case_reader)

set(probed -DHALF16_ROW_STAGE_PROBE ${OpenMP_CXX_FLAGS})
half16_add_objects(rows_default subject.cpp OPTIONS -O1 ${probed} LIBRARIES ${OpenMP_CXX_FLAGS})
set(half16 ${checks} rows_cases)
half16_add_test(rows.default LIBRARIES rows_default ${half16} EMULATE_AVX512)

half16_end_of_quick_tests()

# Under -ffast-math, a recent clang drops a cast to float and back. tools/lint brings this one.
find_program(HALF16_RECENT_CLANG clang++-22)
half16_add_test(rows.bounds bounds_test.cpp pair_bounds_test.cpp long_bounds_test.cpp OPTIONS -O1
                LIBRARIES half16_reference)
half16_add_test(rows.bounds_recent_clang bounds_test.cpp COMPILER ${HALF16_RECENT_CLANG} OPTIONS -O2 -ffast-math)

half16_add_row_cases(_bfloat16 bfloat16 alone 1)
set(bfloat16 ${checks} rows_cases_bfloat16)
set(as_bfloat16 -DHALF16_TEST_BFLOAT16)
half16_add_objects(rows_bfloat16 subject.cpp OPTIONS -O2 ${probed} ${as_bfloat16} LIBRARIES ${OpenMP_CXX_FLAGS})
half16_add_test(rows.bfloat16 LIBRARIES rows_bfloat16 ${bfloat16} EMULATE_AVX512)

# The calls that take or give floats.
half16_add_row_cases(_floats float16 floats 1)
half16_add_row_cases(_bfloat16_floats bfloat16 floats 1 AARCH64)
set(with_floats -DHALF16_TEST_FLOATS)
half16_add_objects(rows_floats subject.cpp OPTIONS -O1 ${probed} ${with_floats} LIBRARIES ${OpenMP_CXX_FLAGS})
half16_add_test(rows.floats LIBRARIES rows_floats ${checks} rows_cases_floats)

# Every other build flushes subnormals. They have neither the probe nor OpenMP.
set(flushed half16_flush_to_zero)
set(serial FILTER -Stages.*:Threads.*)
half16_add_test(rows.bfloat16_flush_to_zero LIBRARIES rows_bfloat16 ${bfloat16} ${flushed} FILTER Results.*:Threads.*)
half16_add_test(rows.native_fast_math subject.cpp OPTIONS ${native_fast_math} -fsingle-precision-constant
                LIBRARIES ${half16} ${flushed} ${serial})
half16_add_test(rows.floats_clang_fast_math subject.cpp COMPILER ${HALF16_CLANG}
                OPTIONS -O1 -ffast-math ${as_bfloat16} ${with_floats}
                LIBRARIES ${checks} rows_cases_bfloat16_floats ${flushed} FILTER Results.*:Arguments.*)
half16_add_test(rows.bfloat16_portable_sanitized subject.cpp ../support/isa.cpp
                OPTIONS -O1 -DHALF16_PORTABLE ${as_bfloat16} ${sanitize_addresses}
                LIBRARIES ${bfloat16} ${flushed} FILTER Results.*/scalar:Batches.*/scalar:Tensors.*/scalar:Arguments.*/scalar)

half16_add_objects(rows_aarch64_tests rows_test.cpp COMPILER ${HALF16_AARCH64_CXX} OPTIONS -O0)
half16_add_objects(rows_aarch64_checks batch.cpp cases.cpp COMPILER ${HALF16_AARCH64_CXX} OPTIONS -O1)
set(on_aarch64 LIBRARIES rows_aarch64_tests rows_aarch64_checks half16_aarch64_flush_to_zero)
half16_add_aarch64_test(rows.aarch64 subject.cpp OPTIONS -O1 ${on_aarch64} rows_aarch64_cases
                        FILTER Results.*:Batches.*/neon:Pages.*/neon)
half16_add_aarch64_test(rows.aarch64_bfloat16_floats subject.cpp OPTIONS -O1 ${as_bfloat16} ${with_floats}
                        ${on_aarch64} rows_aarch64_cases_bfloat16_floats FILTER Results.*/neon)

function(half16_add_row_sweep suffix subject format company)
  half16_add_row_cases(_sweep${suffix} ${format} ${company} 100)
  half16_add_program(rows_sweep${suffix} LIBRARIES ${subject} ${checks} rows_cases_sweep${suffix} half16_support)
  half16_add_sweep(rows${suffix} rows_sweep${suffix} ${ARGN})
endfunction()
if(HALF16_EXHAUSTIVE)
  half16_add_row_sweep("" rows_default float16 alone --gtest_also_run_disabled_tests)
  half16_add_row_sweep(_bfloat16 rows_bfloat16 bfloat16 alone --gtest_also_run_disabled_tests)
  half16_add_row_sweep(_floats rows_floats float16 floats)
endif()

find_program(HALF16_NVCC_12 nvcc PATHS ${HALF16_TOOLS_DIR}/cuda12/bin NO_DEFAULT_PATH)
half16_add_compile_test(rows.cuda_12_default_gpu ${HALF16_NVCC_12} any_nvcc.cu -Wno-deprecated-gpu-targets
                        --Werror=all-warnings -ptx)

half16_require_cuda(rows.device)

set(device_tests -Stages.*:Threads.*:Pages.*:Long.*)
half16_add_test(rows.device subject.cu LIBRARIES ${half16} half16_device_paths half16_device_launches FILTER ${device_tests})
half16_add_test(rows.device_bfloat16_fast_math subject.cu OPTIONS ${device_fast_math} ${as_bfloat16}
                LIBRARIES ${bfloat16} half16_device_paths half16_device_launches FILTER ${device_tests})
half16_add_test(rows.device_floats_fast_math subject.cu OPTIONS ${device_fast_math} ${as_bfloat16} ${with_floats}
                LIBRARIES ${checks} rows_cases_bfloat16_floats half16_device_paths half16_device_launches
                FILTER ${device_tests}:Batches.*/simulated)
if(HALF16_EXHAUSTIVE)
  foreach(build device device_bfloat16_fast_math device_floats_fast_math)
    half16_add_sweep(rows_${build} ${CMAKE_COMMAND} -E env HALF16_SIMULATE_ALL_ROWS=1 $<TARGET_FILE:rows_${build}_test>
                     --gtest_filter=${device_tests})
  endforeach()
endif()

# The warp's and the block's calls. The manual's fused kernel is cut out of its page. This build has the code of cards
# with fast double, which sum rows in double. All the others are for compute_75, and sum them in pairs of floats.
set(manual ${PROJECT_SOURCE_DIR}/docs/kernels.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
file(READ ${manual} page)
string(REGEX MATCH "```cuda\n([^`]*add_rms_norm[^`]*)```" sample "${page}")
file(CONFIGURE OUTPUT manuals_kernel.cuh CONTENT "@CMAKE_MATCH_1@" @ONLY)

include(${PROJECT_SOURCE_DIR}/cmake/nvrtc.cmake)
set(groups group_test.cpp LIBRARIES rows_case_reader half16_nvrtc half16_device_harness)
half16_add_test(rows.groups ${groups} rows_cases OPTIONS -O0)
half16_embed_ptx(rows_groups_test rows_group_ptx group_kernels.cu -I${CMAKE_CURRENT_BINARY_DIR} -DHALF16_WITH_MANUALS_KERNEL
                 ${pytorch_macros} -arch=compute_80)
half16_add_test(rows.groups_floats_nvrtc ${groups} rows_cases_bfloat16_floats OPTIONS -O0 ${with_floats})
