msx_rom(called_msx SOURCES ../../called/main.c ../../marked/console.c)
