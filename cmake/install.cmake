# An installation that can be moved, and that serves every architecture.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/half16)

install(DIRECTORY include/half16 TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/half16)

# With no dependency to find, the exported target is the whole config file.
install(TARGETS half16 EXPORT half16)
install(EXPORT half16 NAMESPACE half16:: FILE half16Config.cmake DESTINATION ${package_dir})

write_basic_package_version_file(half16ConfigVersion.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/half16ConfigVersion.cmake DESTINATION ${package_dir})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig
           OUTPUT_VARIABLE prefix_from_pkgconfig)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
           OUTPUT_VARIABLE include_from_prefix)
configure_file(cmake/half16.pc.in half16.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/half16.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)

# Generated while installing, so that no build has to come first.
install(CODE "execute_process(COMMAND [[${CMAKE_COMMAND}]] -P [[${PROJECT_SOURCE_DIR}/cmake/single_header.cmake]]
                              WORKING_DIRECTORY [[${PROJECT_BINARY_DIR}]] COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${PROJECT_BINARY_DIR}/half16_single.hpp ${PROJECT_BINARY_DIR}/half16_single.inc
              tools/gdb/half16_printers.py DESTINATION ${CMAKE_INSTALL_DATADIR}/half16)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME half16-${PROJECT_VERSION})
  set(CPACK_SOURCE_IGNORE_FILES /\\.git/ ^${PROJECT_SOURCE_DIR}/build/)
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
