# Installs with a folder layout of the user's choice, moves the result, and compiles with the flags of pkg-config.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

configure(source build -DCMAKE_INSTALL_DATADIR=data/deeper -DCMAKE_INSTALL_INCLUDEDIR=headers)
run(${CMAKE_COMMAND} --install build --prefix ${work}/installed)
file(RENAME ${work}/installed "${work}/moved here")

set(ENV{PKG_CONFIG_PATH} "${work}/moved here/data/deeper/pkgconfig")
execute_process(COMMAND ${TOOL} --cflags "half16 = ${VERSION}" OUTPUT_VARIABLE flags COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(flags UNIX_COMMAND "${flags}")
run(${COMPILER} -std=c++17 ${flags} -fsyntax-only consumer/main.cpp)

file(REMOVE_RECURSE ${work})
