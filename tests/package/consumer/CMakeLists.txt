cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

if(HALF16_SOURCE_DIR)
  add_subdirectory(${HALF16_SOURCE_DIR} half16)
else()
  find_package(half16 ${HALF16_VERSION} CONFIG REQUIRED)
endif()

set(CMAKE_CXX_STANDARD 11) # The target must raise it.
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE half16::half16)
