include(${GBA_LIBRARY_DIR}/voxel.cmake)
set(terrain ${CMAKE_CURRENT_SOURCE_DIR}/terrain)
set(sky 8cbdff)

voxel_terrain(island HEIGHT ${terrain}/height.png COLOUR ${terrain}/colour.png SKY ${sky})
voxel_tables()
# Compiled once, not for each ROM: they are megabytes of text.
gba_object(island.o ${CMAKE_CURRENT_BINARY_DIR}/island.s)
gba_object(voxel_tables.o ${CMAKE_CURRENT_BINARY_DIR}/voxel_tables.c)
add_custom_target(voxel_data DEPENDS island.o voxel_tables.o)
set_source_files_properties(${VOXEL_DIR}/column_fast.c PROPERTIES COMPILE_OPTIONS "${VOXEL_FAST_FLAGS}")

# voxel_rom(NAME library_file... [DEFINES ...]): the demo, over those files of the library.
function(voxel_rom name)
    cmake_parse_arguments(PARSE_ARGV 1 ROM "" "" DEFINES)
    list(TRANSFORM ROM_UNPARSED_ARGUMENTS PREPEND ${VOXEL_DIR}/)
    gba_rom(${name} SOURCES main.c pilot.c ${VOXEL_DIR}/screen.c ${ROM_UNPARSED_ARGUMENTS} DEFINES ${ROM_DEFINES}
        OBJECTS ${CMAKE_CURRENT_BINARY_DIR}/island.o ${CMAKE_CURRENT_BINARY_DIR}/voxel_tables.o)
    add_dependencies(${name}_gba voxel_data)
endfunction()

voxel_rom(voxel_plain display_wide.c column_plain.c DEFINES VOXEL_WIDE)
voxel_rom(voxel_tables display_wide.c column_tables.c DEFINES VOXEL_WIDE)
voxel_rom(voxel_tween display_tween.c)
voxel_rom(voxel display_doubled.c column_fast.c)
voxel_rom(voxel_hires display_wide.c column_fast.c DEFINES VOXEL_WIDE)
voxel_rom(voxel_128 display_doubled.c column_fast.c DEFINES VOXEL_128_SAMPLES)

foreach(variant DOUBLED WIDE 128_SAMPLES)
    string(TOLOWER voxel_twins_${variant} name)
    gba_rom(${name} SOURCES twins.c ${VOXEL_DIR}/column_fast.c ${VOXEL_DIR}/column_fast_plain.c
        DEFINES VOXEL_${variant} OBJECTS ${CMAKE_CURRENT_BINARY_DIR}/island.o)
    add_dependencies(${name}_gba voxel_data)
endforeach()

add_executable(voxel_exact exact.c)
target_link_libraries(voxel_exact PRIVATE voxel_map)
add_custom_command(OUTPUT ${GF_ROM_DIR}/voxel_exact/1.png
    DEPENDS voxel_exact ${terrain}/height.png ${terrain}/colour.png ${terrain}/flight.csv
    COMMAND ${CMAKE_COMMAND} -E make_directory ${GF_ROM_DIR}/voxel_exact
    COMMAND voxel_exact ${terrain}/height.png ${terrain}/colour.png ${sky} ${terrain}/flight.csv
        ${GF_ROM_DIR}/voxel_exact
    COMMENT "Rendering the flight exactly" VERBATIM)
add_custom_target(voxel_exact_pictures ALL DEPENDS ${GF_ROM_DIR}/voxel_exact/1.png)

foreach(tool voxel_map make_terrain make_tables voxel_exact)
    gf_strict(${tool})
endforeach()
