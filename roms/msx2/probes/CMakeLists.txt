# ROMs with planted cases, on which the harness tests itself.
msx_rom(crash_msx SOURCES crash.c)
msx_rom(modes_msx SOURCES modes.c)
