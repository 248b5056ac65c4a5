# The casts, quantization and parsing have sanitized runs in their own folders.
set(sanitize -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)

# The tests of tests/host, whose arrays end at guard pages, over a sanitized build of the library.
add_executable(half16_sanitized_host ../host/subject.cpp)
target_compile_options(half16_sanitized_host PRIVATE -O0 ${sanitize})
target_link_libraries(half16_sanitized_host PRIVATE half16::half16 half16_host_tests ${sanitize})
# The pairs and the full arrays repeat the inputs of the scalars through the same kernels, and take minutes like this.
add_test(NAME sanitizers.host COMMAND half16_sanitized_host --gtest_filter=-*LanesAreCorrectlyRounded:*Arrays.AreCorrectlyRounded*)

find_package(OpenMP REQUIRED COMPONENTS CXX)
add_executable(half16_sanitized_reduce ../reduce/cpu_test.cpp ../reduce/without_openmp.cpp)
target_compile_options(half16_sanitized_reduce PRIVATE -O0 ${sanitize})
set_source_files_properties(../reduce/cpu_test.cpp PROPERTIES COMPILE_FLAGS ${OpenMP_CXX_FLAGS})
target_link_libraries(half16_sanitized_reduce PRIVATE half16_reduce_problems GTest::gtest_main ${OpenMP_CXX_FLAGS}
                                                      ${sanitize})
add_test(NAME sanitizers.reduce COMMAND half16_sanitized_reduce --gtest_filter=-OtherBuild.*)

add_executable(half16_first_calls first_calls.cpp)
target_compile_options(half16_first_calls PRIVATE -O1 -g1 -fsanitize=thread)
target_link_libraries(half16_first_calls PRIVATE half16::half16 -fsanitize=thread -pthread)
add_test(NAME sanitizers.first_calls COMMAND half16_first_calls)
