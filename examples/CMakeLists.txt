include_directories(${CMAKE_CURRENT_SOURCE_DIR})
half16_add_subdirectories()
