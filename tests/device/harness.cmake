include_guard(GLOBAL)

# half16_embed_ptx(target symbol source [nvcc options...])
#
# Compiles `source` to PTX, puts the text into `target` as `extern "C" const char symbol[]`, and links the harness that
# runs it (harness.hpp). The PTX is for compute_75 unless an option names another -arch. Needs CUDA 12.8 or later.
function(half16_embed_ptx target symbol source)
  set(options ${ARGN})
  if(NOT options MATCHES "-arch=")
    list(APPEND options -arch=compute_75)
  endif()
  if(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND options -ccbin=${CMAKE_CUDA_HOST_COMPILER})
  endif()
  cmake_path(ABSOLUTE_PATH source)
  set(ptx ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.ptx)
  add_custom_command(
    OUTPUT ${ptx}
    COMMAND ${CMAKE_CUDA_COMPILER} -ptx -std=c++17 --Werror=all-warnings ${options} -I${PROJECT_SOURCE_DIR}/include
            -I${PROJECT_SOURCE_DIR}/tests -MD -MF ${ptx}.d -o ${ptx} ${source}
    DEPENDS ${source}
    DEPFILE ${ptx}.d
    COMMENT "Compiling ${symbol}.ptx"
    VERBATIM)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded_ptx.cpp.in ${ptx}.cpp @ONLY)
  set_source_files_properties(${ptx}.cpp PROPERTIES OBJECT_DEPENDS ${ptx})
  # Listed but not compiled again, so that the GPU bundle knows the target for a CUDA program.
  set_source_files_properties(${source} PROPERTIES HEADER_FILE_ONLY ON)
  target_sources(${target} PRIVATE ${source} ${ptx} ${ptx}.cpp)
  target_link_libraries(${target} PRIVATE half16_device_harness)
endfunction()
