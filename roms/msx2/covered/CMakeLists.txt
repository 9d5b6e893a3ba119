msx_rom(covered_msx SOURCES ../../covered/main.c ../../covered/branches.c ../../marked/console.c)
