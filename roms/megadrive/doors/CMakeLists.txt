# For the tests of explore and compare. The second build has one more pixel, and a slower function.
megadrive_rom(doors_md SOURCES doors.c)
megadrive_rom(doors_changed_md SOURCES doors.c DEFINES CHANGED)
megadrive_rom(scenes_md SOURCES scenes.c)
