megadrive_rom(called_md SOURCES ../../called/main.c ../../marked/console.c)
