find_package(fmt REQUIRED)
half16_add_test(half16_text_test text_test.cpp)
target_compile_options(half16_text_test PRIVATE -O0)
target_link_libraries(half16_text_test PRIVATE fmt::fmt)

# half16_add_text_program(name flags...): builds name.cpp, which has a main of its own.
function(half16_add_text_program name)
  add_executable(half16_text_${name} ${name}.cpp)
  target_compile_options(half16_text_${name} PRIVATE ${ARGN})
  target_include_directories(half16_text_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(half16_text_${name} PRIVATE half16::half16)
endfunction()

half16_add_text_program(standard_test -O1)
set_target_properties(half16_text_standard_test PROPERTIES CXX_STANDARD 23)
add_test(NAME text.float16_t_and_std_format COMMAND half16_text_standard_test)
set_tests_properties(text.float16_t_and_std_format PROPERTIES SKIP_RETURN_CODE 77)

half16_add_text_program(every_call -O2 -ffast-math -fno-exceptions -fno-rtti)
add_test(NAME text.without_exceptions_or_rtti COMMAND half16_text_every_call)

set(flags -std=c++17 -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/tests)

if(CMAKE_CUDA_COMPILER)
  add_test(NAME text.compiles_with_nvcc COMMAND ${CMAKE_CUDA_COMPILER} ${flags} -x cu -arch=compute_75
                                                --Werror=all-warnings -c ${CMAKE_CURRENT_SOURCE_DIR}/every_call.cpp)
else()
  half16_skip_test(text.compiles_with_nvcc "nvcc was not found")
endif()

find_program(HALF16_GDB gdb)
if(HALF16_GDB)
  half16_add_text_program(gdb_subject -O0 -g)
  add_test(NAME text.gdb_printers COMMAND ${HALF16_GDB} -nx -batch -x ${PROJECT_SOURCE_DIR}/tools/gdb/half16_printers.py
                                          -x ${CMAKE_CURRENT_SOURCE_DIR}/gdb_test.py $<TARGET_FILE:half16_text_gdb_subject>)
  # gdb exits with 0 after an exception in a script.
  set_tests_properties(text.gdb_printers PROPERTIES PASS_REGULAR_EXPRESSION "every value is shown")
else()
  half16_skip_test(text.gdb_printers "gdb was not found")
endif()

if(HALF16_CLANG)
  add_custom_command(
    OUTPUT fuzz
    COMMAND ${HALF16_CLANG} ${flags} ${warnings} -O1 -g
            -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -MD -MF fuzz.d
            ${CMAKE_CURRENT_SOURCE_DIR}/fuzz.cpp -o fuzz
    DEPENDS fuzz.cpp
    DEPFILE fuzz.d
    VERBATIM)
  add_custom_target(half16_text_fuzz ALL DEPENDS fuzz)
  add_test(NAME text.fuzz COMMAND ${CMAKE_CURRENT_BINARY_DIR}/fuzz -dict=${CMAKE_CURRENT_SOURCE_DIR}/fuzz.dict -seed=1
                                  -runs=50000 -max_len=96)
else()
  half16_skip_test(text.fuzz "clang++ was not found")
endif()
