megadrive_map(patchwork patchwork.png --palettes 1)
megadrive_rom(scroller_rig SOURCES main.c ${MEGADRIVE_LIBRARY}/scroller.c ${CMAKE_CURRENT_BINARY_DIR}/patchwork.c)
