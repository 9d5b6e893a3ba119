# ROMs for the harness's own tests.
megadrive_rom(crash_md SOURCES crash.c)
