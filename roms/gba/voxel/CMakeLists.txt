include(${GBA_LIBRARY_DIR}/voxel.cmake)
set(terrain ${CMAKE_CURRENT_SOURCE_DIR}/terrain)
set(sky 8cbdff)

voxel_terrain(island HEIGHT ${terrain}/height.png COLOUR ${terrain}/colour.png SKY ${sky})
voxel_tables()
set(art "")
set(sprites "")
foreach(name ring balloon tower)
    voxel_sprite(${name} art/${name}.png)
    gba_object(${name}.o ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
    list(APPEND art ${CMAKE_CURRENT_SOURCE_DIR}/art/${name}.png)
    list(APPEND sprites ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
endforeach()
# Compiled once, not for each ROM: they are megabytes of text.
gba_object(island.o ${CMAKE_CURRENT_BINARY_DIR}/island.s)
gba_object(voxel_tables.o ${CMAKE_CURRENT_BINARY_DIR}/voxel_tables.c)
add_custom_target(voxel_data DEPENDS island.o voxel_tables.o ${sprites})
set_source_files_properties(${VOXEL_DIR}/column_fast.c PROPERTIES COMPILE_OPTIONS "${VOXEL_FAST_FLAGS}")
set_source_files_properties(${VOXEL_DIR}/column_tables.c PROPERTIES COMPILE_OPTIONS "${VOXEL_TABLES_FLAGS}")

# voxel_rom(NAME library_file... [SOURCES file...] [DEFINES ...]): a ROM over those files of the library.
function(voxel_rom name)
    cmake_parse_arguments(PARSE_ARGV 1 ROM "" "" "SOURCES;DEFINES")
    list(TRANSFORM ROM_UNPARSED_ARGUMENTS PREPEND ${VOXEL_DIR}/)
    gba_rom(${name} SOURCES ${ROM_SOURCES} ${ROM_UNPARSED_ARGUMENTS} DEFINES ${ROM_DEFINES}
        OBJECTS ${CMAKE_CURRENT_BINARY_DIR}/island.o ${CMAKE_CURRENT_BINARY_DIR}/voxel_tables.o ${sprites})
    add_dependencies(${name}_gba voxel_data)
endfunction()

set(demo screen.c SOURCES main.c interrupt.c pilot.c)
set(fast_with_objects column_fast.c objects.c object_sprites.c view.c)
voxel_rom(voxel_plain display_wide.c column_plain.c ${demo} DEFINES VOXEL_WIDE)
voxel_rom(voxel_tables display_wide.c column_tables.c ${demo} DEFINES VOXEL_WIDE)
voxel_rom(voxel_tween display_tween.c ${demo})
voxel_rom(voxel display_doubled.c ${fast_with_objects} ${demo} course.c DEFINES VOXEL_OBJECTS)
voxel_rom(voxel_hires display_wide.c ${fast_with_objects} ${demo} course.c DEFINES VOXEL_WIDE VOXEL_OBJECTS)
voxel_rom(voxel_128 display_doubled.c column_fast.c ${demo} DEFINES VOXEL_128_SAMPLES)

foreach(variant DOUBLED WIDE 128_SAMPLES)
    string(TOLOWER voxel_twins_${variant} name)
    voxel_rom(${name} column_fast.c column_fast_plain.c SOURCES twins.c DEFINES VOXEL_${variant})
endforeach()
voxel_rom(voxel_twins_tables column_tables.c SOURCES twins.c DEFINES TWINS_OF_TABLES VOXEL_WIDE)

foreach(variant DOUBLED WIDE)
    string(TOLOWER ${variant} display)
    voxel_rom(voxel_scenes_${display} display_${display}.c screen.c ${fast_with_objects} column_fast_plain.c
        SOURCES scenes.c plain_scene.c interrupt.c DEFINES VOXEL_${variant} VOXEL_OBJECTS)
endforeach()

add_executable(voxel_exact exact.c exact_objects.c)
target_link_libraries(voxel_exact PRIVATE voxel_map)
add_custom_command(OUTPUT ${GF_ROM_DIR}/voxel_exact/1.png
    DEPENDS voxel_exact ${terrain}/height.png ${terrain}/colour.png ${terrain}/flight.csv ${art}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${GF_ROM_DIR}/voxel_exact
    COMMAND voxel_exact ${terrain}/height.png ${terrain}/colour.png ${sky} ${terrain}/flight.csv
        ${GF_ROM_DIR}/voxel_exact ${CMAKE_CURRENT_SOURCE_DIR}/art
    COMMENT "Rendering the flight exactly" VERBATIM)
add_custom_target(voxel_exact_pictures ALL DEPENDS ${GF_ROM_DIR}/voxel_exact/1.png)

foreach(tool voxel_map make_terrain make_sprite make_tables voxel_exact)
    gf_strict(${tool})
endforeach()
