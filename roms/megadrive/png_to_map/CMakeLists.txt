include(${PROJECT_SOURCE_DIR}/src/art/art.cmake)

add_executable(png_to_map main.c picture.c kept_palettes.c sorted_palettes.c tiles.c source.c
    stream_windows.c stream_slots.c stream_loads.c stream_source.c)
target_include_directories(png_to_map PRIVATE ${PROJECT_SOURCE_DIR}/src/megadrive)
target_link_libraries(png_to_map PRIVATE art_png)
set_target_properties(png_to_map PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
gf_strict(png_to_map)
gf_strict(art_png)
