# It loads PTX with calls that came in CUDA 12.8.
if(CMAKE_CUDA_COMPILER AND CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.8)
  message(STATUS "half16: the example nvrtc_erf needs CUDA 12.8 or later, so it is skipped")
elseif(CMAKE_CUDA_COMPILER)
  include(${PROJECT_SOURCE_DIR}/cmake/nvrtc.cmake)
  half16_add_example(nvrtc_erf main.cpp)
  target_link_libraries(nvrtc_erf PRIVATE half16_nvrtc)
endif()
