# The voxel library's build steps. Its tools run on the host; the outputs are for any ARM assembler and compiler.
include(${CMAKE_CURRENT_LIST_DIR}/../art/art.cmake)
set(VOXEL_DIR ${CMAKE_CURRENT_LIST_DIR})

# For column_fast.c. GCC's scheduling and loop rewriting only add spills here, and the simple block order
# keeps the samples that show nothing in one straight line.
set(VOXEL_FAST_FLAGS -O2 -marm -fno-ivopts -fno-schedule-insns -fno-schedule-insns2 -fira-region=one
    -freorder-blocks-algorithm=simple)

# For column_tables.c. Thumb code can do little with the high registers, and GCC would shuffle values through them.
set(VOXEL_TABLES_FLAGS -mthumb -ffixed-r8 -ffixed-r9 -ffixed-r10 -ffixed-r11 -ffixed-r12 -fno-ivopts -fno-schedule-insns
    -fno-schedule-insns2 -fno-reorder-blocks)

add_library(voxel_map STATIC ${VOXEL_DIR}/tools/map.c ${VOXEL_DIR}/tools/palette.c)
target_include_directories(voxel_map PUBLIC ${VOXEL_DIR} ${VOXEL_DIR}/tools)
target_link_libraries(voxel_map PUBLIC art_png m)
add_executable(make_terrain ${VOXEL_DIR}/tools/make_terrain.c)
target_link_libraries(make_terrain PRIVATE voxel_map)
add_executable(make_sprite ${VOXEL_DIR}/tools/make_sprite.c)
target_link_libraries(make_sprite PRIVATE voxel_map)
add_executable(make_tables ${VOXEL_DIR}/tools/make_tables.c)
target_include_directories(make_tables PRIVATE ${VOXEL_DIR})
target_link_libraries(make_tables PRIVATE m)

# voxel_terrain(NAME HEIGHT file.png COLOUR file.png SKY rrggbb)
# Writes NAME.s, which defines `const VoxelTerrain NAME`, in the current build folder.
function(voxel_terrain name)
    cmake_parse_arguments(PARSE_ARGV 1 MAP "" "HEIGHT;COLOUR;SKY" "")
    cmake_path(ABSOLUTE_PATH MAP_HEIGHT)
    cmake_path(ABSOLUTE_PATH MAP_COLOUR)
    add_custom_command(OUTPUT ${name}.s DEPENDS make_terrain ${MAP_HEIGHT} ${MAP_COLOUR}
        COMMAND make_terrain ${name} ${MAP_HEIGHT} ${MAP_COLOUR} "${MAP_SKY}" ${name}.s VERBATIM)
endfunction()

# voxel_sprite(NAME file.png)
# Writes NAME.c, which defines `const VoxelSprite NAME`, in the current build folder.
function(voxel_sprite name picture)
    cmake_path(ABSOLUTE_PATH picture)
    add_custom_command(OUTPUT ${name}.c DEPENDS make_sprite ${picture}
        COMMAND make_sprite ${name} ${picture} ${name}.c VERBATIM)
endfunction()

# Writes voxel_tables.c, for the two versions that use tables, in the current build folder.
function(voxel_tables)
    add_custom_command(OUTPUT voxel_tables.c DEPENDS make_tables COMMAND make_tables voxel_tables.c VERBATIM)
endfunction()
