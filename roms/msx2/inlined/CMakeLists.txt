msx_rom(inlined_msx SOURCES ../../inlined/main.c ../../marked/console.c)
msx_rom(routines_msx SOURCES routines.s)
