# The target gpu_bundle fills <build>/bundle with every program that has CUDA source, and with the shared libraries they
# load. The folder runs on a machine that has only the NVIDIA driver and a glibc no older than the builder's.
if(NOT CMAKE_CUDA_COMPILER)
  message(FATAL_ERROR "half16: the GPU bundle needs nvcc on the PATH")
endif()

function(half16_find_cuda_programs directory result)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(sources ${target} SOURCES)
    if(type STREQUAL "EXECUTABLE" AND sources MATCHES "\\.cu(;|$)")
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
install(RUNTIME_DEPENDENCY_SET gpu_libraries PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|cuda|dl|m|pthread|rt)\\.so"
        LIBRARY DESTINATION lib COMPONENT gpu EXCLUDE_FROM_ALL)
add_custom_target(gpu_bundle COMMAND ${CMAKE_COMMAND} --install . --component gpu --prefix ${PROJECT_BINARY_DIR}/bundle)
add_dependencies(gpu_bundle ${cuda_programs})
