# ROMs with planted cases, on which the harness tests itself.
msx_rom(crash_msx SOURCES crash.c)
msx_rom(modes_msx SOURCES modes.c)
msx_rom(flow_msx SOURCES flow.s)
msx_rom(pages_msx SOURCES pages.c)
msx_rom(banks_msx SOURCES banks.s)
msx_rom(drive_msx SOURCES drive.c)
msx_rom(ending_msx SOURCES ending.c)
msx_rom(chips_msx SOURCES chips.s)
