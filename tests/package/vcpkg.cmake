# Installs the overlay port with conda-forge's vcpkg, offline, and uses it through vcpkg's toolchain file.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

file(READ ${work}/source/cmake/ports/half16/vcpkg.json manifest)
string(JSON port_version GET "${manifest}" version)
if(NOT port_version STREQUAL VERSION)
  message(FATAL_ERROR "The port says version ${port_version}, and the project ${VERSION}")
endif()

cmake_path(GET TOOL PARENT_PATH programs)
cmake_path(SET root NORMALIZE ${programs}/../share/vcpkg)
set(ENV{VCPKG_ROOT} ${root})
set(ENV{VCPKG_FORCE_SYSTEM_BINARIES} 1)
set(ENV{PATH} "$ENV{PATH}:${programs}")
run(${TOOL} install half16 --overlay-ports=source/cmake/ports --disable-metrics --no-downloads --binarysource=clear
    --enforce-port-checks --x-install-root=installed --x-buildtrees-root=trees --x-packages-root=packages
    --downloads-root=downloads)
file(REMOVE_RECURSE ${work}/source ${work}/trees ${work}/packages)

try_consumers(-DCMAKE_TOOLCHAIN_FILE=${root}/scripts/buildsystems/vcpkg.cmake -DVCPKG_INSTALLED_DIR=${work}/installed
              -DHALF16_VERSION=${VERSION})
expect_package_from(${work}/installed)

finish()
