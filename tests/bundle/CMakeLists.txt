half16_end_of_quick_tests()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS test_run)
file(STRINGS test_run cases REGEX "^test_.*{")
list(TRANSFORM cases REPLACE "^test_([a-z_]+).*" "\\1")
foreach(case IN LISTS cases)
  add_test(NAME bundle.${case} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_run ${PROJECT_SOURCE_DIR}/cmake/run_gpu_bundle ${case})
  set_tests_properties(bundle.${case} PROPERTIES TIMEOUT 120)
endforeach()
