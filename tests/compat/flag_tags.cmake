# Fails if two -m flags give functions the same name.
foreach(flag -msse2 -msse3 -mssse3 -msse4.1 -msse4.2 -mpopcnt -mlzcnt -mmovbe -mbmi -mbmi2 -mavx -mf16c -mfma -mavx2
             -mavx512f -mavx512vl -mavx512bw -mavx512dq -mavx512vbmi -mavx512vbmi2)
  execute_process(COMMAND ${COMPILER} -std=c++17 -E -P -x c++ ${flag} ${HEADER} OUTPUT_VARIABLE text ERROR_QUIET
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "abi_tag\\([^)]*" tag "${text}")
  string(MAKE_C_IDENTIFIER "${tag}" tag)
  if(DEFINED flag_of_${tag})
    message(SEND_ERROR "${flag} and ${flag_of_${tag}} give the same tag")
  endif()
  set(flag_of_${tag} ${flag})
endforeach()
