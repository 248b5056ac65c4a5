# The target gpu_bundle makes <build>/half16_gpu.tar.xz, of every program that uses the GPU, the shared libraries they
# load and the sources that NVRTC reads. It runs on a machine that has the NVIDIA driver and a glibc no older than the
# builder's. NVRTC, cuBLAS and NCCL would fill the archive, so they come from that machine's toolkit: see
# run_gpu_bundle, which also knows the tests and the benchmarks by their names, *_test and *_bench.
if(NOT CMAKE_CUDA_COMPILER)
  message(FATAL_ERROR "half16: the GPU bundle needs nvcc on the PATH")
endif()

function(half16_find_cuda_programs directory result)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(sources ${target} SOURCES)
    get_target_property(libraries ${target} LINK_LIBRARIES)
    if(type STREQUAL "EXECUTABLE" AND (sources MATCHES "\\.cu(;|$)" OR libraries MATCHES "half16_(nvrtc|device_launches)(;|$)"))
      list(APPEND ${result} ${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    half16_find_cuda_programs(${child} ${result})
  endforeach()
  set(${result} ${${result}} PARENT_SCOPE)
endfunction()
half16_find_cuda_programs(${PROJECT_SOURCE_DIR} cuda_programs)

# RPATH, unlike RUNPATH, also serves the libraries' own dependencies.
set_target_properties(${cuda_programs} PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
set_property(TARGET ${cuda_programs} APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)

install(TARGETS ${cuda_programs} RUNTIME_DEPENDENCY_SET gpu_libraries
        RUNTIME DESTINATION . COMPONENT gpu EXCLUDE_FROM_ALL)
install(RUNTIME_DEPENDENCY_SET gpu_libraries
        PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|cublas|cublasLt|cuda|dl|m|nccl|nvrtc|pthread|rt)\\.so"
        LIBRARY DESTINATION lib COMPONENT gpu EXCLUDE_FROM_ALL)
install(TARGETS half16_expected half16_expected_bfloat16 LIBRARY DESTINATION lib COMPONENT gpu EXCLUDE_FROM_ALL)
install(PROGRAMS cmake/run_gpu_bundle DESTINATION . RENAME run COMPONENT gpu EXCLUDE_FROM_ALL)
install(DIRECTORY include examples tests DESTINATION source COMPONENT gpu EXCLUDE_FROM_ALL
        FILES_MATCHING REGEX "\\.(hpp|cu|cuh)$")

# Together with a copy of the repository, it must fit a transfer of 64 MiB. gzip leaves it nearly twice as large.
add_custom_target(
  gpu_bundle
  COMMAND ${CMAKE_COMMAND} -E rm -rf bundle
  COMMAND ${CMAKE_COMMAND} --install . --component gpu --strip --prefix ${PROJECT_BINARY_DIR}/bundle
  COMMAND ${CMAKE_COMMAND} -E tar cJf half16_gpu.tar.xz bundle
  COMMAND sh -c "[ `wc -c <half16_gpu.tar.xz` -lt 58720256 ] || ! echo 'half16: the GPU bundle exceeds 56 MiB'"
  VERBATIM)
add_dependencies(gpu_bundle ${cuda_programs})
