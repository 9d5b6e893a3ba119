megadrive_rom(scale_md SOURCES ../../sound/main.c console.c)
megadrive_rom(scale_lost_md SOURCES ../../sound/main.c console.c DEFINES SKIPPED=3)
