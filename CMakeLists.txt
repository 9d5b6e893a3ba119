cmake_minimum_required(VERSION 3.25)
project(goldframe VERSION 0.1.0 LANGUAGES C DESCRIPTION "A cycle-aware test harness for retro homebrew")

option(GOLDFRAME_ROMS "Build the rendering libraries' ROMs (needs the cross compilers)" OFF)
option(GOLDFRAME_TESTS "Build goldframe's own tests (needs GOLDFRAME_ROMS)" OFF)
option(GOLDFRAME_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
include(cmake/helpers.cmake)

add_subdirectory(harness)
if(GOLDFRAME_ROMS)
    add_subdirectory(roms)
endif()
if(GOLDFRAME_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
