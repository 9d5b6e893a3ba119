megadrive_rom(inlined_md SOURCES ../../inlined/main.c ../../marked/console.c)
