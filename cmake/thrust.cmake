# half16_thrust_CPP and half16_thrust_OMP build the toolkit's Thrust for a CPU system, with the host compiler alone.
include_guard(GLOBAL)

set(headers ${CUDAToolkit_INCLUDE_DIRS})
list(TRANSFORM headers APPEND /cccl) # Where CUDA 13 has Thrust.
foreach(system CPP OMP)
  add_library(half16_thrust_${system} INTERFACE)
  target_include_directories(half16_thrust_${system} SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS} ${headers})
  target_compile_definitions(half16_thrust_${system} INTERFACE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_${system})
  target_link_libraries(half16_thrust_${system} INTERFACE half16::half16)
endforeach()

find_package(OpenMP REQUIRED COMPONENTS CXX)
target_link_libraries(half16_thrust_OMP INTERFACE OpenMP::OpenMP_CXX)
