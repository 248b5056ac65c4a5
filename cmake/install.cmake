# The headers and a CMake package that can be moved, and that serves every architecture.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/half16)

install(DIRECTORY include/half16 TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/half16)

# With no dependency to find, the exported target is the whole config file.
install(TARGETS half16 EXPORT half16)
install(EXPORT half16 NAMESPACE half16:: FILE half16Config.cmake DESTINATION ${package_dir})

write_basic_package_version_file(half16ConfigVersion.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/half16ConfigVersion.cmake DESTINATION ${package_dir})
