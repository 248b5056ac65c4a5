half16_add_test(half16_type_test type_test.cpp constant_test.cpp pieces_test.cpp)
target_compile_options(half16_type_test PRIVATE -O0)

# The flag matrix. Each cell links its own build of subject.cpp to the same test objects.
set(matrix_tests functions_test.cpp conversions_test.cpp)
add_library(half16_host_tests OBJECT ${matrix_tests})
target_compile_options(half16_host_tests PRIVATE -O1)
target_link_libraries(half16_host_tests PUBLIC half16_expected GTest::gtest_main)

add_library(half16_subject OBJECT subject.cpp)
target_compile_options(half16_subject PRIVATE -O2)
target_include_directories(half16_subject PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(half16_subject PRIVATE half16::half16)

add_library(half16_flush_to_zero OBJECT flush_to_zero.cpp)

set(subject_objects $<TARGET_OBJECTS:half16_subject>)

# half16_compile(name source compiler flags...): builds an object with these flags alone, and sets `name` to its path.
function(half16_compile name source)
  cmake_path(ABSOLUTE_PATH source NORMALIZE)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  add_custom_command(
    OUTPUT ${object}
    COMMAND ${ARGN} -std=c++17 -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/tests -MD -MF ${object}.d -c
            ${source} -o ${object}
    DEPENDS ${source}
    DEPFILE ${object}.d
    VERBATIM)
  set(${name} ${object} PARENT_SCOPE)
endfunction()

# half16_add_cell(cell compiler flags...)
macro(half16_add_cell cell compiler)
  if(NOT "${compiler}" MATCHES "^(OFF|.*NOTFOUND)?$")
    half16_compile(${cell}_subject subject.cpp ${compiler} ${ARGN})
    half16_add_cell_program(host ${cell} ${${cell}_subject})
    list(APPEND subject_objects ${${cell}_subject})
  else()
    half16_skip_test(host.${cell} "its compiler was not found")
  endif()
endmacro()

half16_add_cell_program(host default $<TARGET_OBJECTS:half16_subject>)
half16_add_cell(unoptimized ${CMAKE_CXX_COMPILER} ${warnings} -O0)
half16_add_cell(fast_math ${CMAKE_CXX_COMPILER} ${warnings} -O2 -ffast-math)
half16_add_cell(native_fast_math ${CMAKE_CXX_COMPILER} ${warnings} -O3 -march=native -ffast-math)
half16_add_cell(portable ${CMAKE_CXX_COMPILER} ${warnings} -O1 -DHALF16_PORTABLE)
half16_add_cell(clang ${HALF16_CLANG} ${warnings} -O2)
half16_add_cell(clang_native_fast_math ${HALF16_CLANG} ${warnings} -O3 -march=native -ffast-math)
half16_add_cell(
  nvcc "${CMAKE_CUDA_COMPILER}" -x cu -arch=compute_75 --use_fast_math -O2 -Xcompiler=-march=native
  --Werror=all-warnings ${pytorch_macros})
if(CMAKE_CUDA_COMPILER)
  target_link_libraries(half16_host_nvcc PRIVATE CUDA::cudart_static)
endif()

half16_add_cell_program(host flush_to_zero $<TARGET_OBJECTS:half16_subject> $<TARGET_OBJECTS:half16_flush_to_zero>)
half16_add_cell_program(host native_flush_to_zero ${native_fast_math_subject}
                        $<TARGET_OBJECTS:half16_flush_to_zero>)
add_dependencies(half16_host_native_flush_to_zero half16_host_native_fast_math)

# For an emulated CPU, whose guest has no shared libraries.
add_executable(half16_host_tests_static $<TARGET_OBJECTS:half16_subject>)
target_link_libraries(half16_host_tests_static PRIVATE half16_host_tests -static)

include(aarch64.cmake)

execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libm.so.6 OUTPUT_VARIABLE libm
                OUTPUT_STRIP_TRAILING_WHITESPACE)
add_test(NAME host.calls_nothing_in_libm COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBM=${libm}
                                                 "-DOBJECTS=${subject_objects}" -P ${CMAKE_CURRENT_SOURCE_DIR}/no_libm.cmake)
