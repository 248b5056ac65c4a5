# Static where possible, so that the exhaustive sweep can be copied to a machine with a GPU.
find_library(MPFR_LIBRARY NAMES libmpfr.a mpfr REQUIRED)
find_library(GMP_LIBRARY NAMES libgmp.a gmp REQUIRED)

add_library(half16_reference STATIC functions.cpp)
target_include_directories(half16_reference PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(half16_reference PUBLIC half16::half16 ${MPFR_LIBRARY} ${GMP_LIBRARY})

add_executable(half16_generate_expected generate.cpp samples.cpp)
target_link_libraries(half16_generate_expected PRIVATE half16_reference)

set(expected_file ${CMAKE_CURRENT_BINARY_DIR}/expected.bin)
add_custom_command(
  OUTPUT ${expected_file}
  COMMAND half16_generate_expected ${expected_file}.part
  COMMAND ${CMAKE_COMMAND} -E rename ${expected_file}.part ${expected_file}
  DEPENDS half16_generate_expected
  COMMENT "Working out the expected results with MPFR")

add_library(half16_expected STATIC cases.cpp expected.cpp)
set_source_files_properties(expected.cpp PROPERTIES OBJECT_DEPENDS ${expected_file})
set_target_properties(half16_expected PROPERTIES EXPECTED_FILE ${expected_file})
target_compile_definitions(half16_expected PRIVATE HALF16_EXPECTED_FILE="${expected_file}")
target_include_directories(half16_expected PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(half16_expected PRIVATE half16::half16)
