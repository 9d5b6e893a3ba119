# `cpack`, in goldframe's build folder, makes the Debian package. It holds no emulator.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME goldframe)
set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
include(${CMAKE_CURRENT_LIST_DIR}/maintainer.cmake)
gf_find_maintainer(CPACK_PACKAGE_CONTACT)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_PACKAGE_DESCRIPTION "goldframe runs an unmodified Mega Drive, GBA or MSX ROM in a stock emulator,
plays input frame by frame, and checks pictures, video memory and CPU cycles
against golden images and budgets. Tests are written in Lua or C.
It is under the MIT licence.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
# Only goldframe's own files, even when another project has fetched it.
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} goldframe ALL /)
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
set(CPACK_SOURCE_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackSourceConfig.cmake)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/deb_layout.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# Each emulator serves one console. apt passes over Genesis Plus GX where non-free is not enabled.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libretro-genesisplusgx, libretro-mgba, openmsx, cbios, libegl1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcmocka-dev, gdb-multiarch")
# Debian's cores depend on a front end, and would otherwise bring RetroArch with them.
set(CPACK_DEBIAN_PACKAGE_PROVIDES libretro-frontend)
include(CPack)
