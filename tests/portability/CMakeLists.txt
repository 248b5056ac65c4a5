find_program(HALF16_MINGW x86_64-w64-mingw32-g++-posix)
find_program(HALF16_NEW_GCC g++ PATHS ${HALF16_TOOLS_DIR}/gcc/bin NO_DEFAULT_PATH)
find_program(HALF16_NVCC_12 nvcc PATHS ${HALF16_TOOLS_DIR}/cuda12/bin NO_DEFAULT_PATH)

# half16_try_compiler(name compiler [RUN] arguments...): a test that compiles, and with RUN also runs the program.
function(half16_try_compiler name compiler)
  cmake_parse_arguments(PARSE_ARGV 2 try RUN "" "")
  if(NOT compiler)
    half16_skip_test(portability.${name} "its compiler was not found: see 'tools/setup toolchains'")
    return()
  endif()
  set(command ${compiler} -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/tests ${try_UNPARSED_ARGUMENTS} -o
              ${name}.out)
  if(try_RUN)
    list(PREPEND command sh -c "\"$@\" && ./${name}.out" sh)
  endif()
  add_test(NAME portability.${name} COMMAND ${command})
endfunction()

# tests/host covers the default compiler and clang in C++17.
set(host ${warnings} ${CMAKE_CURRENT_SOURCE_DIR}/host_headers.cpp)
set(bare -fno-exceptions -fno-rtti)
half16_try_compiler(default_20 ${CMAKE_CXX_COMPILER} ${host} -std=c++20 -fsyntax-only)
half16_try_compiler(default_23 ${CMAKE_CXX_COMPILER} RUN ${host} -std=c++2b ${bare})
half16_try_compiler(clang_20 ${HALF16_CLANG} ${host} -std=c++20 -fsyntax-only)
half16_try_compiler(clang_23 ${HALF16_CLANG} RUN ${host} -std=c++2b ${bare})
half16_try_compiler(new_gcc_17 ${HALF16_NEW_GCC} ${host} -std=c++17 ${bare} -fsyntax-only)
half16_try_compiler(new_gcc_20 ${HALF16_NEW_GCC} ${host} -std=c++20 -fsyntax-only)
half16_try_compiler(new_gcc_23 ${HALF16_NEW_GCC} RUN ${host} -std=c++23 -O2)
half16_try_compiler(new_gcc_text ${HALF16_NEW_GCC} RUN ${warnings} -std=c++23 -O1
                    ${PROJECT_SOURCE_DIR}/tests/text/standard_test.cpp)
half16_try_compiler(mingw ${HALF16_MINGW} ${host} -std=c++17 -O1 -include windows.h)
half16_try_compiler(without_gnu_extensions ${HALF16_CLANG} ${host} -std=c++17 -fsyntax-only -fdeclspec -include
                    ${CMAKE_CURRENT_SOURCE_DIR}/without_gnu.hpp)
half16_try_compiler(cuda_12 ${HALF16_NVCC_12} -std=c++17 -arch=sm_80 --Werror=all-warnings -c
                    ${CMAKE_CURRENT_SOURCE_DIR}/device_headers.cu)
half16_try_compiler(cuda_12_default_gpu ${HALF16_NVCC_12} -std=c++17 -Wno-deprecated-gpu-targets -c
                    ${CMAKE_CURRENT_SOURCE_DIR}/oldest_gpu.cu)
half16_try_compiler(neighbours ${CMAKE_CXX_COMPILER} -std=gnu++17 -fsyntax-only
                    ${CMAKE_CURRENT_SOURCE_DIR}/neighbours.cpp)

# Embedded projects build with this warning. clang gives it for every constant in a kernel, so there only the include.
half16_try_compiler(double_promotion ${HALF16_NEW_GCC} -std=c++17 -Werror=double-promotion -fsyntax-only
                    ${PROJECT_SOURCE_DIR}/tests/host/subject.cpp)
half16_try_compiler(double_promotion_clang ${HALF16_CLANG} -std=c++17 -Werror=double-promotion -fsyntax-only -xc++
                    ${PROJECT_SOURCE_DIR}/include/half16/array.hpp)

# The source leaves that check out where the type is missing.
set_tests_properties(portability.new_gcc_23 PROPERTIES PASS_REGULAR_EXPRESSION "checked std::float16_t"
                                                       FAIL_REGULAR_EXPRESSION "wrong: ")
