megadrive_rom(ticks_md SOURCES ../../ticks/main.c ../hangs/console.c)
megadrive_rom(ticks_slow_md SOURCES ../../ticks/main.c ../hangs/console.c DEFINES SLOW)
megadrive_rom(long_handler_md SOURCES long_handler.c)
megadrive_rom(late_handler_md SOURCES long_handler.c DEFINES HAS_MAIN_LOOP=1)
