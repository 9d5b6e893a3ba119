add_executable(random_world random_world.c)
target_link_libraries(random_world PRIVATE PkgConfig::ART_STB)
set_target_properties(random_world PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
gf_strict(random_world)

# The pictures land beside the ROMs, where the tests read them.
function(random_picture name width height reach)
    add_custom_command(OUTPUT ${GF_ROM_DIR}/${name}.png
        COMMAND random_world ${width} ${height} ${reach} ${GF_ROM_DIR}/${name}.png
        DEPENDS random_world COMMENT "Drawing ${name}.png" VERBATIM)
endfunction()

random_picture(unrepeated 1056 512 0)
random_picture(repeated 1056 512 2)
random_picture(odd_sized 701 267 2)

set(maps)
macro(rig_map name picture)
    megadrive_map(${name} ${GF_ROM_DIR}/${picture}.png --stream ${ARGN})
    list(APPEND maps ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
endmacro()

# The test has the same list of maps.
set(bands --bands 40,8x3,72+160,24,104+8,56+64)
rig_map(all_new unrepeated --first-tile 16 --tiles 1189)
rig_map(all_new_wrapping unrepeated --wrap xy)
rig_map(planned repeated --first-tile 300 --tiles 800)
rig_map(planned_wrapping repeated --wrap xy --tiles 1000)
rig_map(cached repeated --first-tile 500 --tiles 500)
rig_map(cached_wrapping repeated --wrap xy --tiles 720)
rig_map(planned_bands repeated --wrap x --tiles 1408 ${bands})
rig_map(cached_bands repeated --tiles 720 --bands 40,72+160)
rig_map(resident_rows odd_sized --bands 8x33)
rig_map(odd_sized odd_sized --tiles 700)
rig_map(all_new_cached unrepeated --wrap xy --tiles 1189)
rig_map(all_new_rows unrepeated --bands 8x63)

megadrive_rom(streamer_rig SOURCES main.c ${MEGADRIVE_STREAMER} ${maps})
