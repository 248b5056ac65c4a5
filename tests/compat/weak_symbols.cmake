# Fails if two of OBJECTS, which were built with different -m flags, define the same weak function of ours.
# The linker would keep one copy, and might run AVX-512 code on a CPU that lacks it.
foreach(object IN LISTS OBJECTS)
  execute_process(COMMAND ${NM} --defined-only ${object} OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL " W _Z[^\n]*3h16[^\n]*" functions "${table}")
  list(TRANSFORM functions REPLACE "^ W " "")
  # The standard library's templates are its own code, even where they hold our types.
  list(FILTER functions EXCLUDE REGEX "^_ZZ?N?[KR]*(St|9__gnu_cxx)")
  if(NOT functions)
    message(FATAL_ERROR "${object} has no weak function of ours, so this check would show nothing")
  endif()
  foreach(function IN LISTS functions)
    if(DEFINED home_of_${function})
      message(SEND_ERROR "${function} lacks HALF16_FUNCTION or its kin: ${object} shares it with ${home_of_${function}}")
    endif()
    set(home_of_${function} ${object})
  endforeach()
endforeach()
