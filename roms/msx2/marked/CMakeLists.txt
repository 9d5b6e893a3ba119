msx_rom(marked_msx SOURCES ../../marked/main.c ../../marked/console.c)
