set(sanitize -fsanitize=undefined,float-cast-overflow -fno-sanitize-recover=all)

find_path(HALF16_GEMMLOWP gemmlowp/fixedpoint/fixedpoint.h)
if(HALF16_GEMMLOWP)
  half16_add_test(half16_quant_frameworks frameworks_test.cpp)
  target_include_directories(half16_quant_frameworks PRIVATE ${PROJECT_SOURCE_DIR}/examples)
  target_include_directories(half16_quant_frameworks SYSTEM PRIVATE ${HALF16_GEMMLOWP})
  target_compile_definitions(half16_quant_frameworks
                             PRIVATE HALF16_TFLITE_OUTPUTS="${CMAKE_CURRENT_SOURCE_DIR}/tflite_outputs.txt")
  target_compile_options(half16_quant_frameworks PRIVATE -O1 ${sanitize})
  target_link_options(half16_quant_frameworks PRIVATE ${sanitize})
else()
  half16_skip_test(quant.frameworks "gemmlowp was not found")
endif()

# One build of the tests, linked to each subject.
add_library(half16_quant_tests OBJECT paths_test.cpp)
target_compile_options(half16_quant_tests PRIVATE -O1)
target_include_directories(half16_quant_tests PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(half16_quant_tests PUBLIC half16::half16 GTest::gtest_main)

# Static, for an emulated CPU.
half16_add_cell_program(quant default cpu_subject.cpp)
target_compile_options(half16_quant_default PRIVATE -O2)
target_link_options(half16_quant_default PRIVATE -static)

# The rest of the host's cells share the tools of tests/host.
half16_compile(quant_sanitized cpu_subject.cpp ${CMAKE_CXX_COMPILER} ${warnings} -O0 ${sanitize})
half16_add_cell_program(quant sanitized ${quant_sanitized})
target_link_options(half16_quant_sanitized PRIVATE ${sanitize})

if(HALF16_CLANG)
  half16_compile(quant_fast_math cpu_subject.cpp ${HALF16_CLANG} ${warnings} -O2 -march=native -ffast-math)
  half16_add_cell_program(quant clang_fast_math ${quant_fast_math} $<TARGET_OBJECTS:half16_flush_to_zero>)
else()
  half16_skip_test(quant.clang_fast_math "clang++ was not found")
endif()

if(TARGET half16_host_aarch64)
  foreach(variable gtest_flags aarch64_gtest-all aarch64_gtest_main aarch64_flush)
    get_directory_property(${variable} DIRECTORY ../host DEFINITION ${variable})
  endforeach()
  half16_compile(quant_aarch64_subject cpu_subject.cpp ${HALF16_AARCH64_CXX} ${warnings} -O1)
  half16_compile(quant_aarch64_tests paths_test.cpp ${HALF16_AARCH64_CXX} ${gtest_flags})
  set(objects ${quant_aarch64_subject} ${quant_aarch64_tests})
  add_custom_command(
    OUTPUT quant_aarch64
    COMMAND ${HALF16_AARCH64_CXX} -static ${objects} ${aarch64_gtest-all} ${aarch64_gtest_main} ${aarch64_flush} -o
            quant_aarch64
    DEPENDS ${objects} half16_host_aarch64
    VERBATIM)
  add_custom_target(half16_quant_aarch64 ALL DEPENDS quant_aarch64)
  add_test(NAME quant.aarch64 COMMAND ${HALF16_QEMU} quant_aarch64 --gtest_filter=*/neon)
  set_tests_properties(quant.aarch64 PROPERTIES FAIL_REGULAR_EXPRESSION "PASSED  . 0 tests;SKIPPED")
else()
  half16_skip_test(quant.aarch64 "needs aarch64-linux-gnu-g++, qemu-aarch64 and GoogleTest's source")
endif()

if(CMAKE_CUDA_COMPILER)
  include(../device/harness.cmake)
  half16_add_cell_program(quant device device_subject.cu)
  half16_embed_ptx(half16_quant_device quant_ptx kernels.cu --use_fast_math)
else()
  half16_skip_test(quant.device "nvcc was not found")
endif()
