# The AArch64 cell: the same tests, cross-compiled, linked statically and run under qemu-user.
if(NOT HALF16_AARCH64_CXX OR NOT HALF16_QEMU OR NOT HALF16_GTEST_SOURCE)
  half16_skip_test(host.aarch64 "needs aarch64-linux-gnu-g++, qemu-aarch64 and GoogleTest's source")
  return()
endif()

set(gtest_flags -isystem ${HALF16_GTEST_SOURCE}/include)

half16_compile(aarch64_subject subject.cpp ${HALF16_AARCH64_CXX} ${warnings} -O2)
half16_compile(aarch64_flush flush_to_zero.cpp ${HALF16_AARCH64_CXX} ${warnings})
half16_compile(aarch64_expected ../reference/expected.cpp ${HALF16_AARCH64_CXX} -O1
               -DHALF16_EXPECTED_FILE="$<TARGET_PROPERTY:half16_expected,EXPECTED_FILE>")
add_custom_command(OUTPUT ${aarch64_expected} APPEND DEPENDS half16_expected)
set(objects ${aarch64_subject} ${aarch64_expected})
foreach(source IN LISTS matrix_tests ITEMS ../reference/cases.cpp)
  cmake_path(GET source STEM stem)
  half16_compile(aarch64_${stem} ${source} ${HALF16_AARCH64_CXX} ${gtest_flags} -O1)
  list(APPEND objects ${aarch64_${stem}})
endforeach()
foreach(stem gtest-all gtest_main)
  half16_compile(aarch64_${stem} ${HALF16_GTEST_SOURCE}/src/${stem}.cc ${HALF16_AARCH64_CXX} ${gtest_flags}
                 -I${HALF16_GTEST_SOURCE})
  list(APPEND objects ${aarch64_${stem}})
endforeach()

add_custom_command(
  OUTPUT host_aarch64 host_aarch64_flush_to_zero
  COMMAND ${HALF16_AARCH64_CXX} -static ${objects} -o host_aarch64
  COMMAND ${HALF16_AARCH64_CXX} -static ${objects} ${aarch64_flush} -o host_aarch64_flush_to_zero
  DEPENDS ${objects} ${aarch64_flush}
  VERBATIM)
add_custom_target(half16_host_aarch64 ALL DEPENDS host_aarch64)
list(APPEND subject_objects ${aarch64_subject})

# Emulation is slow, and half16x2 runs the same code as half16, so one cell leaves it out.
add_test(NAME host.aarch64 COMMAND ${HALF16_QEMU} host_aarch64 --gtest_filter=-*avx*)
add_test(NAME host.aarch64_flush_to_zero COMMAND ${HALF16_QEMU} host_aarch64_flush_to_zero
                                                 --gtest_filter=-*avx*:*/scalar:*Lanes*)
# Every AArch64 CPU has NEON, so nothing may be skipped.
set_tests_properties(host.aarch64 host.aarch64_flush_to_zero PROPERTIES FAIL_REGULAR_EXPRESSION "SKIPPED")
