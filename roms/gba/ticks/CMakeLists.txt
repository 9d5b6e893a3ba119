gba_rom(ticks_gba SOURCES ../../ticks/main.c ../hangs/console.c)
gba_rom(ticks_slow_gba SOURCES ../../ticks/main.c ../hangs/console.c DEFINES SLOW)
