gba_rom(covered_gba SOURCES ../../covered/main.c ../../covered/branches.c ../../marked/console.c OPTIONS -O0)
gba_rom(covered_inlined_gba SOURCES ../../covered/main.c ../../covered/branches.c ../../marked/console.c)
