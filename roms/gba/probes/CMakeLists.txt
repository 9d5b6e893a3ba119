# Small ROMs with known answers, for the harness's own tests.
gba_rom(crash_gba SOURCES crash.c probe.c)
