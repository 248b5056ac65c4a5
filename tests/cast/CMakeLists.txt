include_directories(${PROJECT_SOURCE_DIR}/tests)
link_libraries(half16::half16)

add_library(half16_cast_tests OBJECT host_test.cpp constant_checks.cpp)
add_library(half16_cast_arrays OBJECT array_subject.cpp)
foreach(library half16_cast_tests half16_cast_arrays)
  target_compile_options(${library} PRIVATE -O1)
endforeach()
target_link_libraries(half16_cast_tests PUBLIC GTest::gtest_main)

# Static, so that an emulated CPU can run it too.
add_executable(cast_test scalar_subject.cpp)
target_compile_options(cast_test PRIVATE -O2)
target_link_libraries(cast_test PRIVATE half16_cast_tests half16_cast_arrays -static)
gtest_discover_tests(cast_test TEST_PREFIX cast. NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

set(sanitize -fsanitize=undefined,float-cast-overflow -fno-sanitize-recover=all)
add_executable(cast_test_sanitized scalar_subject.cpp array_subject.cpp)
target_compile_options(cast_test_sanitized PRIVATE -O0 ${sanitize})
target_link_libraries(cast_test_sanitized PRIVATE half16_cast_tests ${sanitize})
add_test(NAME cast.sanitized COMMAND cast_test_sanitized --gtest_filter=-*ConvertIsExact*/scalar)

# half16_build_cast_file(file compiler arguments...): runs a compiler with these flags alone.
function(half16_build_cast_file file)
  add_custom_command(
    OUTPUT ${file}
    COMMAND ${ARGN} -std=c++17 ${warnings} -I${PROJECT_SOURCE_DIR}/include
            -I${PROJECT_SOURCE_DIR}/tests -MD -MF ${file}.d -o ${file}
    DEPFILE ${file}.d
    VERBATIM)
endfunction()

# The lanes are inline assembly, which flags cannot change, so these rebuild the scalar casts alone.
set(default_compiler ${CMAKE_CXX_COMPILER})
set(clang_compiler ${HALF16_CLANG})
foreach(compiler default clang)
  set(cell ${compiler}_native_fast_math)
  if(NOT ${compiler}_compiler)
    half16_skip_test(cast.${cell} "its compiler was not found")
    continue()
  endif()
  half16_build_cast_file(${cell}.o ${${compiler}_compiler} -O3 -march=native -ffast-math -c
                         ${CMAKE_CURRENT_SOURCE_DIR}/scalar_subject.cpp)
  add_executable(cast_test_${cell} ${cell}.o)
  target_link_libraries(cast_test_${cell} PRIVATE half16_cast_tests half16_cast_arrays)
  add_test(NAME cast.${cell} COMMAND cast_test_${cell} --gtest_filter=-Isa/*)
endforeach()

# half16_compile_in_test(name statement options...): the test sees what the compiler prints for use.inc.
function(half16_compile_in_test name statement)
  add_test(NAME cast.${name} COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -I${PROJECT_SOURCE_DIR}/include
                                     -DSTATEMENT=${statement} ${ARGN} -x c++ ${CMAKE_CURRENT_SOURCE_DIR}/use.inc)
endfunction()
half16_compile_in_test(names_a_wrong_type "h16::cast<const char*>(*in)" -fsyntax-only)
half16_compile_in_test(names_a_const_output "h16::convert(in, in, 1)" -fsyntax-only)
half16_compile_in_test(compiles_only_the_pairs_called "h16::convert(in, out, 1)" -S -o -)
set_tests_properties(cast.names_a_wrong_type PROPERTIES PASS_REGULAR_EXPRESSION "half16: cast converts among")
set_tests_properties(cast.names_a_const_output PROPERTIES PASS_REGULAR_EXPRESSION "an output that is not const")
set_tests_properties(cast.compiles_only_the_pairs_called PROPERTIES PASS_REGULAR_EXPRESSION "convert_step"
                                                                    FAIL_REGULAR_EXPRESSION "dtype;stochastic;map_each")

# One translation unit, linked to the GoogleTest that tests/host cross-compiles.
if(HALF16_AARCH64_CXX AND HALF16_QEMU AND HALF16_GTEST_SOURCE)
  set(gtest ${CMAKE_CURRENT_BINARY_DIR}/../host/aarch64_gtest)
  half16_build_cast_file(
    cast_aarch64 ${HALF16_AARCH64_CXX} -O1 -static -isystem ${HALF16_GTEST_SOURCE}/include -include cast/scalar_subject.cpp
    -include cast/array_subject.cpp ${CMAKE_CURRENT_SOURCE_DIR}/host_test.cpp ${gtest}-all.o ${gtest}_main.o)
  add_custom_target(half16_cast_aarch64 ALL DEPENDS cast_aarch64)
  add_dependencies(half16_cast_aarch64 half16_host_aarch64)
  add_test(NAME cast.aarch64 COMMAND ${HALF16_QEMU} cast_aarch64 --gtest_filter=-*ConvertIsExact*/scalar:*Large*)
  set_tests_properties(cast.aarch64 PROPERTIES FAIL_REGULAR_EXPRESSION "SKIPPED")
else()
  half16_skip_test(cast.aarch64 "needs aarch64-linux-gnu-g++, qemu-aarch64 and GoogleTest's source")
endif()

half16_require_device_harness(cast.device)

half16_add_test(cast_device_test device_calls.cu device_test.cpp)
target_compile_options(cast_device_test PRIVATE $<IF:$<COMPILE_LANGUAGE:CUDA>,-O0,-O1>)
half16_embed_ptx(cast_device_test cast_plain_ptx kernels.cu)
half16_embed_ptx(cast_device_test cast_fast_math_ptx kernels.cu -arch=compute_80 --use_fast_math ${pytorch_macros})
