gba_rom(scale_gba SOURCES ../../sound/main.c console.c)
