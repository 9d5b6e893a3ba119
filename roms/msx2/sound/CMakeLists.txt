msx_rom(scale_msx SOURCES ../../sound/main.c console.c)
