if(NOT CMAKE_CUDA_COMPILER)
  return() # Thrust comes with the toolkit.
endif()
include(${PROJECT_SOURCE_DIR}/cmake/thrust.cmake)

foreach(system CPP OMP)
  string(TOLOWER lstm_gates_${system} name)
  half16_add_example(${name} main.cpp)
  target_link_libraries(${name} PRIVATE half16_thrust_${system})
endforeach()

configure_file(main.cpp main.cu COPYONLY)
half16_add_example(lstm_gates_cuda ${CMAKE_CURRENT_BINARY_DIR}/main.cu)
