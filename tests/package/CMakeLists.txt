foreach(route IN ITEMS find_package add_subdirectory)
  add_test(NAME package.${route}
           COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DWORK_DIR=${CMAKE_CURRENT_BINARY_DIR}/${route}
                   -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER} -DVERSION=${PROJECT_VERSION}
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/${route}.cmake)
endforeach()

# Each public header is the only line of a source file, built under the project's warnings.
set(cuda_headers cuda_compat.hpp device.hpp thrust.hpp)
set(header_dir ${PROJECT_SOURCE_DIR}/include/half16)
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${header_dir} ${header_dir}/*.hpp)
foreach(header IN LISTS headers)
  if(NOT header IN_LIST cuda_headers)
    set(source ${header}.cpp)
  elseif(CMAKE_CUDA_COMPILER)
    set(source ${header}.cu)
  else()
    half16_skip_test(package.alone.${header} "nvcc not found")
    continue()
  endif()
  file(CONFIGURE OUTPUT ${source} CONTENT "#include <half16/${header}>\n")
  set(target half16_alone_${header})
  add_library(${target} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${source})
  target_link_libraries(${target} PRIVATE half16::half16)
endforeach()
