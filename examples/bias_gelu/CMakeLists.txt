if(CMAKE_CUDA_COMPILER)
  half16_add_example(bias_gelu main.cu)
endif()
