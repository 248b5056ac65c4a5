find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(half16_reduce_problems STATIC problems.cpp)
target_compile_options(half16_reduce_problems PRIVATE -O1)
target_link_libraries(half16_reduce_problems PUBLIC half16_reference)

# Unoptimized, so that both files have their own copies of the parallel calls for the linker to confuse.
add_library(half16_reduce_cpu OBJECT cpu_test.cpp without_openmp.cpp)
target_compile_options(half16_reduce_cpu PRIVATE -O0)
set_source_files_properties(cpu_test.cpp PROPERTIES COMPILE_FLAGS ${OpenMP_CXX_FLAGS})
target_link_libraries(half16_reduce_cpu PUBLIC half16_reduce_problems GTest::gtest_main)
target_link_options(half16_reduce_cpu INTERFACE ${OpenMP_CXX_FLAGS})

add_executable(reduce_test)
target_link_libraries(reduce_test PRIVATE half16_reduce_cpu)
gtest_discover_tests(reduce_test TEST_FILTER -OtherBuild.* NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

# For an emulated CPU, whose guest has no shared libraries.
add_executable(reduce_test_static)
target_link_libraries(reduce_test_static PRIVATE half16_reduce_cpu -static)

# half16_add_reduce_build(name runner compiler flags...): builds print_results.cpp with these flags alone, and has
# reduce_test judge what it prints.
function(half16_add_reduce_build name runner compiler)
  if(NOT compiler OR NOT runner)
    half16_skip_test(reduce.${name} "its compiler or emulator was not found")
    return()
  endif()
  set(program ${CMAKE_CURRENT_BINARY_DIR}/print_results_${name})
  add_custom_command(
    OUTPUT ${program}
    COMMAND ${compiler} -std=c++17 ${warnings} -I${PROJECT_SOURCE_DIR}/include
            -I${PROJECT_SOURCE_DIR}/tests -MD -MF ${program}.d ${ARGN} ${CMAKE_CURRENT_SOURCE_DIR}/print_results.cpp
            -o ${program}
    DEPENDS print_results.cpp problems.cpp
    DEPFILE ${program}.d
    VERBATIM)
  add_custom_target(half16_reduce_${name} ALL DEPENDS ${program})
  add_test(NAME reduce.${name} COMMAND reduce_test --gtest_filter=OtherBuild.*)
  set_tests_properties(reduce.${name} PROPERTIES ENVIRONMENT "HALF16_PRINT_RESULTS='${runner}' '${program}'")
endfunction()

# Linking with -ffast-math also turns on flush-to-zero.
set(problems ${CMAKE_CURRENT_SOURCE_DIR}/problems.cpp)
half16_add_reduce_build(native_fast_math env ${CMAKE_CXX_COMPILER} -O3 -march=native -ffast-math ${problems})
half16_add_reduce_build(clang_fast_math env ${HALF16_CLANG} -O2 -ffast-math ${problems})
half16_add_reduce_build(aarch64 ${HALF16_QEMU} ${HALF16_AARCH64_CXX} -O1 -ffast-math -static ${problems})

half16_require_device_harness(reduce.device)

half16_add_test(reduce_device_test calls.cu device_test.cpp)
target_compile_options(reduce_device_test PRIVATE $<IF:$<COMPILE_LANGUAGE:CUDA>,--extended-lambda,-O0>)
target_link_libraries(reduce_device_test PRIVATE half16_reduce_problems)
half16_embed_ptx(reduce_device_test reduce_ptx kernels.cu --use_fast_math ${pytorch_macros})

if(TARGET CUDA::cublas)
  add_library(half16_cublas_call OBJECT cublas.cu)
  target_link_libraries(half16_cublas_call PRIVATE half16::half16 CUDA::cublas)
else()
  half16_skip_test(reduce.cublas "cuBLAS was not found")
endif()

add_test(NAME reduce.misuse
         COMMAND ${CMAKE_COMMAND} -DNVCC=${CMAKE_CUDA_COMPILER} -DINCLUDE=${PROJECT_SOURCE_DIR}/include
                 -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/misuse.cu.in -P ${CMAKE_CURRENT_SOURCE_DIR}/misuse.cmake)
