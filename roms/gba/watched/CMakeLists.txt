gba_rom(watched_gba SOURCES ../../watched/main.c ../../watched/accesses.c ../../marked/console.c)
