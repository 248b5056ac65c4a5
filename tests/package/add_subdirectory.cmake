# A parent project that builds tests of its own gets none of ours, and installs none of our files.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

run_consumer(-DHALF16_SOURCE_DIR=${SOURCE_DIR} -DBUILD_TESTING=ON)
run(${CMAKE_COMMAND} --install ${WORK_DIR}/consumer --prefix ${WORK_DIR}/installed)
foreach(unwanted IN ITEMS consumer/half16/tests installed)
  if(EXISTS ${WORK_DIR}/${unwanted})
    message(FATAL_ERROR "As a subproject, half16 made ${WORK_DIR}/${unwanted}")
  endif()
endforeach()
