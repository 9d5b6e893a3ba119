megadrive_rom(marked_md SOURCES ../../marked/main.c ../../marked/console.c)
