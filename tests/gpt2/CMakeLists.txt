half16_end_of_quick_tests()
if(NOT HALF16_BUILD_EXAMPLES)
  return()
endif()
set(examples ${PROJECT_SOURCE_DIR}/examples)
set(example ${examples}/gpt2)
include_directories(${examples})

# The example's own objects.
half16_add_test(gpt2 tiny_test.cpp OPTIONS -O0 LIBRARIES gpt2_generate gpt2_on_cpu EMULATE_AVX512)

# Other builds of the model, each in the test of the tiny model and in a program for the real one. Linking with
# -ffast-math turns on flush-to-zero.
half16_add_objects(gpt2_serial_test tiny_test.cpp OPTIONS -O0 LIBRARIES GTest::gtest)
set(programs $<TARGET_FILE:half16_gpt2>)
function(half16_add_gpt2_build name compiler)
  if(NOT compiler)
    half16_skip_test(gpt2.${name} "its compiler was not found")
    return()
  endif()
  half16_add_objects(gpt2_${name}_model ${example}/on_cpu.cpp COMPILER ${compiler} OPTIONS ${ARGN} -ffast-math)
  set(model gpt2_generate gpt2_${name}_model -ffast-math)
  half16_add_test(gpt2.${name} LIBRARIES gpt2_serial_test ${model})
  half16_add_program(gpt2_${name} LIBRARIES gpt2_program ${model})
  set(programs ${programs}:$<TARGET_FILE:gpt2_${name}> PARENT_SCOPE)
endfunction()
half16_add_gpt2_build(native_fast_math ${CMAKE_CXX_COMPILER} -O2 -march=native)
half16_add_gpt2_build(clang_fast_math ${HALF16_CLANG} -O2)

half16_add_aarch64_test(gpt2.aarch64 tiny_test.cpp ${example}/generate.cpp ${example}/on_cpu.cpp
                        OPTIONS -O1 -ffast-math -fopenmp -I${examples})

set(venv ${PROJECT_SOURCE_DIR}/build/gpt2-venv)
add_test(NAME gpt2.packages COMMAND sh -c "python3 -m venv \"$0\" && \"$0/bin/pip\" install --quiet --requirement \"$1\""
                                    ${venv} ${CMAKE_CURRENT_SOURCE_DIR}/requirements.txt)
set_tests_properties(gpt2.packages PROPERTIES FIXTURES_SETUP gpt2_packages)
foreach(suite test_usage test_folders test_logits.Tiny test_logits.Real)
  string(REGEX REPLACE "^test_" "gpt2." name ${suite})
  add_test(NAME ${name} COMMAND ${venv}/bin/python -B -m unittest --verbose ${suite}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED gpt2_packages SKIP_REGULAR_EXPRESSION "OK .skipped"
                                          ENVIRONMENT "HALF16_GPT2=${programs};OMP_NUM_THREADS=1")
endforeach()

half16_require_cuda(gpt2.device)

# The example's own kernels: on a GPU, and in the simulator. Naming their source puts the first in the GPU bundle.
half16_add_objects(gpt2_device_cases tiny_test.cpp OPTIONS -O0 -DGPT2_ON_DEVICE LIBRARIES GTest::gtest)
set(on_gpu $<TARGET_OBJECTS:half16_gpt2_gpu> LIBRARIES gpt2_device_cases gpt2_generate)
set_source_files_properties(${example}/on_gpu.cu PROPERTIES HEADER_FILE_ONLY ON)
half16_add_test(gpt2.device ${example}/on_gpu.cu ${on_gpu} CUDA::cudart_static)
half16_add_test(gpt2.simulated ../thrust/simulated_runtime.cpp ${on_gpu} half16_ptxsim CUDA::toolkit OPTIONS -O0)
