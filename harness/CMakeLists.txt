pkg_check_modules(GF_LIBRARIES REQUIRED IMPORTED_TARGET glib-2.0 jansson libelf libdw libzip libpng libzstd cgif)
pkg_check_modules(GF_LUA REQUIRED IMPORTED_TARGET lua5.4)
find_library(GF_IBERTY iberty REQUIRED)
find_path(GF_STB_INCLUDE stb_ds.h PATH_SUFFIXES stb REQUIRED)
find_path(GF_LIBRETRO_INCLUDE libretro.h PATH_SUFFIXES libretro-common libretro REQUIRED)

set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# How the harness's own code is compiled and what it links.
add_library(gf_settings INTERFACE)
target_include_directories(gf_settings INTERFACE . include)
target_include_directories(gf_settings SYSTEM INTERFACE ${GF_STB_INCLUDE} ${GF_LIBRETRO_INCLUDE})
target_compile_definitions(gf_settings INTERFACE _GNU_SOURCE GF_VERSION="${PROJECT_VERSION}"
    GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74 GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74)
target_link_libraries(gf_settings INTERFACE PkgConfig::GF_LIBRARIES ${GF_IBERTY} ${CMAKE_DL_LIBS} m)

# What libgoldframe holds.
add_library(gf_core OBJECT)
gf_add_folders(gf_core base cpu console profile sound emulator machine check)
# stb_ds's hash shifts a key's bytes into an int's sign bit, which only this makes defined.
set_source_files_properties(base/stb.c PROPERTIES COMPILE_OPTIONS -fwrapv)
gf_registry(gf_core console/console.h GfConsole gf_console console/*/console.c)
gf_registry(gf_core emulator/emulator.h GfAdapter gf_adapter emulator/*/adapter.c)
target_link_libraries(gf_core PUBLIC gf_settings)

# openMSX loads this from a file in memory, so it is embedded, and can have no sanitizer.
get_target_property(sources gf_core SOURCES)
set(plugin_sources ${sources})
list(FILTER sources EXCLUDE REGEX "/openmsx/plugin/")
list(FILTER plugin_sources INCLUDE REGEX "/openmsx/plugin/")
set_target_properties(gf_core PROPERTIES SOURCES "${sources};${CMAKE_CURRENT_BINARY_DIR}/gf_openmsx_plugin.c")
add_library(gf_openmsx_plugin MODULE ${plugin_sources} base/descriptors.c)
gf_strict(gf_openmsx_plugin)
target_include_directories(gf_openmsx_plugin PRIVATE .)
target_compile_definitions(gf_openmsx_plugin PRIVATE _GNU_SOURCE)
target_compile_options(gf_openmsx_plugin PRIVATE -fno-sanitize=all)
target_link_libraries(gf_openmsx_plugin PRIVATE m)
target_link_options(gf_openmsx_plugin PRIVATE -fno-sanitize=all -pthread -s LINKER:-z,now)
set_target_properties(gf_openmsx_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(embed ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
add_custom_command(OUTPUT gf_openmsx_plugin.c DEPENDS gf_openmsx_plugin ${embed} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DNAME=gf_openmsx_plugin -DINPUT=$<TARGET_FILE:gf_openmsx_plugin> -P ${embed})

# That, and all else but the commands. The programs and the unit tests link it statically.
add_library(gf_harness STATIC $<TARGET_OBJECTS:gf_core>)
gf_add_folders(gf_harness report script runner starter search selftest debugger)
gf_registry(gf_harness script/binding.h GfBinding gf_binding script/bindings/*.c)
target_link_libraries(gf_harness PUBLIC gf_settings PkgConfig::GF_LUA)

# The commands without their main, so that the manual can read their tables.
add_library(gf_commands STATIC)
gf_add_folders(gf_commands cli)
gf_registry(gf_commands cli/command.h GfCommand gf_command cli/commands/*.c)
get_target_property(sources gf_commands SOURCES)
list(FILTER sources EXCLUDE REGEX "/cli/main\\.c$")
set_target_properties(gf_commands PROPERTIES SOURCES "${sources}")
target_link_libraries(gf_commands PUBLIC gf_harness)

add_executable(goldframe_cli cli/main.c)
add_executable(goldframe::cli ALIAS goldframe_cli)
gf_strict(goldframe_cli)
target_link_libraries(goldframe_cli PRIVATE gf_commands)
set_target_properties(goldframe_cli PROPERTIES OUTPUT_NAME goldframe EXPORT_NAME cli)

if(GOLDFRAME_INSTALL OR GOLDFRAME_TESTS)
    set(GF_MANUAL_DIR ${PROJECT_BINARY_DIR}/manual)
    set(GF_MANUAL_DIR ${GF_MANUAL_DIR} PARENT_SCOPE)
    add_executable(gf_write_manual)
    gf_add_folders(gf_write_manual manual)
    target_link_libraries(gf_write_manual PRIVATE gf_commands)
    set_target_properties(gf_write_manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    set(pages commands.md goldframe.1 goldframe.bash _goldframe)
    list(TRANSFORM pages PREPEND ${GF_MANUAL_DIR}/)
    add_custom_command(OUTPUT ${pages} COMMAND gf_write_manual ${GF_MANUAL_DIR} DEPENDS gf_write_manual VERBATIM)
    add_custom_target(gf_manual ALL DEPENDS ${pages})
    add_custom_target(gf_renew_docs VERBATIM
        COMMAND ${CMAKE_COMMAND} -E copy ${GF_MANUAL_DIR}/commands.md ${PROJECT_SOURCE_DIR}/docs)
    add_dependencies(gf_renew_docs gf_manual)
endif()

add_library(goldframe_shared SHARED $<TARGET_OBJECTS:gf_core>)
add_library(goldframe::goldframe ALIAS goldframe_shared)
target_link_libraries(goldframe_shared PRIVATE gf_settings)
target_link_options(goldframe_shared PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,ALL)
target_include_directories(goldframe_shared PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
# Raise SOVERSION whenever a public struct changes: a program that was built before would pass the old one.
set_target_properties(goldframe_shared PROPERTIES OUTPUT_NAME goldframe EXPORT_NAME goldframe SOVERSION 1)

add_subdirectory(player)
