megadrive_rom(covered_md SOURCES ../../covered/main.c ../../covered/branches.c ../../marked/console.c OPTIONS -O0)
