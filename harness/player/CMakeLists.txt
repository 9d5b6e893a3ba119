# The window is a program of its own, so that goldframe itself runs where SDL2 is not installed.
pkg_check_modules(GF_SDL IMPORTED_TARGET GLOBAL sdl2>=2.0.14)
if(NOT GF_SDL_FOUND)
    message(STATUS "No SDL2: `goldframe play` is left out")
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(gf_player STATIC ${sources})
target_link_libraries(gf_player PUBLIC gf_harness PkgConfig::GF_SDL)
gf_strict(gf_player)

add_executable(goldframe_play main.c)
target_link_libraries(goldframe_play PRIVATE gf_player)
gf_strict(goldframe_play)
set_target_properties(goldframe_play PROPERTIES OUTPUT_NAME goldframe-play)
