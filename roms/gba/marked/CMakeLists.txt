gba_rom(marked_gba SOURCES ../../marked/main.c ../../marked/console.c)
