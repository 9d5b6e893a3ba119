msx_rom(watched_msx SOURCES ../../watched/main.c ../../watched/accesses.c ../../marked/console.c)
