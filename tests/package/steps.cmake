# Steps shared by the package tests. Each test is a script, given SOURCE_DIR, WORK_DIR, GENERATOR, COMPILER and VERSION.
file(REMOVE_RECURSE ${WORK_DIR})

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ECHO STDOUT COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Fails if the project so much as looks for something that only half16's own tests need.
function(configure source build)
  run(${CMAKE_COMMAND} -S ${source} -B ${build} -G ${GENERATOR} -DCMAKE_CXX_COMPILER=${COMPILER} ${ARGN})
  file(STRINGS ${build}/CMakeCache.txt searches REGEX "^[A-Za-z0-9_]*(CUDA|MPFR|mpfr|GTest|GTEST|benchmark)")
  if(searches)
    message(FATAL_ERROR "Configuring looked for development dependencies: ${searches}")
  endif()
endfunction()

function(run_consumer)
  configure(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/consumer ${WORK_DIR}/consumer ${ARGN})
  run(${CMAKE_COMMAND} --build ${WORK_DIR}/consumer)
  run(${WORK_DIR}/consumer/consumer)
endfunction()
