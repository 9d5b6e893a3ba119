gba_rom(called_gba SOURCES ../../called/main.c ../../marked/console.c)
