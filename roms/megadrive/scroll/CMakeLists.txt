# The three share video memory: 1,408 tiles and a palette line each.
megadrive_map(islands islands.png --sort-colours --palettes 1 --tiles 832)
megadrive_map(dusk dusk.png --sort-colours --first-palette 1 --first-tile 832 --palettes 1 --tiles 512)
megadrive_map(panel_picture panel.png --sort-colours --first-palette 2 --first-tile 1344 --palettes 1 --tiles 64 --flat)

set(maps islands.c dusk.c panel_picture.c)
list(TRANSFORM maps PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
megadrive_rom(scroll SOURCES main.c panel.c ${MEGADRIVE_LIBRARY}/scroller.c ${maps})
