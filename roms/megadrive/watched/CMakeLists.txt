megadrive_rom(watched_md SOURCES ../../watched/main.c ../../watched/accesses.c ../../marked/console.c)
