# Each script prints a count. Only 0 passes.
foreach(cost unused_bytes allocating_calls)
  add_test(NAME cost.${cost} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${cost} ${CMAKE_CXX_COMPILER})
  set_tests_properties(cost.${cost} PROPERTIES PASS_REGULAR_EXPRESSION "^0\n$")
endforeach()
