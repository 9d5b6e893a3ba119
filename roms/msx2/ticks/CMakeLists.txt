msx_rom(ticks_msx SOURCES ../../ticks/main.c ../hangs/console.c)
msx_rom(ticks_slow_msx SOURCES ../../ticks/main.c ../hangs/console.c DEFINES SLOW)
