megadrive_rom(inlined_md SOURCES ../../inlined/main.c ../../marked/console.c)
megadrive_rom(unmarked_md SOURCES ../../inlined/unmarked.c ../../marked/console.c
              OPTIONS -O3 -gno-statement-frontiers)
