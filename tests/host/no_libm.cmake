# Fails if one of OBJECTS refers to a symbol that LIBM defines. Run with -DNM=... -DLIBM=... -DOBJECTS=... -P.
cmake_minimum_required(VERSION 3.21)

function(list_symbols result)
  execute_process(COMMAND ${NM} --just-symbols ${ARGN} OUTPUT_VARIABLE lines COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "@[^\n]*" "" lines "${lines}")
  string(REGEX MATCHALL "[^\n]+" symbols "${lines}")
  set(${result} ${symbols} PARENT_SCOPE)
endfunction()

list_symbols(math_functions --dynamic --defined-only ${LIBM})
if(NOT "sqrtf" IN_LIST math_functions)
  message(FATAL_ERROR "${LIBM} is not the math library")
endif()

foreach(object IN LISTS OBJECTS)
  list_symbols(needed --undefined-only ${object})
  foreach(symbol IN LISTS needed)
    if(symbol IN_LIST math_functions)
      message(SEND_ERROR "${object} calls ${symbol}")
    endif()
  endforeach()
endforeach()
