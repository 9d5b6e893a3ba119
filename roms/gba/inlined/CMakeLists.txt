gba_rom(inlined_gba SOURCES ../../inlined/main.c ../../marked/console.c)
