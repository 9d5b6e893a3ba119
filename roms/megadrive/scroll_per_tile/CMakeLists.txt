megadrive_map(ridge ridge.png --sort-colours --flat)
set(sources main.c ${MEGADRIVE_LIBRARY}/tile_columns.c ${CMAKE_CURRENT_BINARY_DIR}/ridge.c)
megadrive_rom(scroll_per_tile SOURCES ${sources})

# The same game with a faster camera, at which its method leaves columns out. The scroll check must catch it.
megadrive_rom(scroll_per_tile_hasty SOURCES ${sources} DEFINES HASTY)
# Two targets that are built at once must not both run the conversion.
add_dependencies(scroll_per_tile_hasty_bin scroll_per_tile_bin)
