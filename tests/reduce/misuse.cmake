# Compiles SOURCE with NVCC, and checks that the text after each "// error: " in it is among the errors.
execute_process(COMMAND ${NVCC} -std=c++17 -x cu -ptx -o /dev/null -I${INCLUDE} ${SOURCE} OUTPUT_QUIET
                ERROR_VARIABLE output)
string(REPLACE ";" "," output "${output}")
string(REGEX MATCHALL "static assertion failed with [^\n]*" errors "${output}")
file(READ ${SOURCE} text)
string(REGEX MATCHALL "// error: [^\n]*" wanted "${text}")
list(TRANSFORM wanted REPLACE "// error: " "")
foreach(message IN LISTS wanted)
  string(FIND "${errors}" "${message}" position)
  if(position LESS 0)
    message(FATAL_ERROR "No static_assert says '${message}':\n${output}")
  endif()
endforeach()
