gba_rom(inlined_gba SOURCES ../../inlined/main.c ../../marked/console.c)
gba_rom(unmarked_gba SOURCES ../../inlined/unmarked.c ../../marked/console.c
        OPTIONS -O3 -gno-statement-frontiers)
