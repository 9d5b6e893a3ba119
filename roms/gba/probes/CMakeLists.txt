# Small ROMs with known answers, for the harness's own tests.
gba_rom(crash_gba SOURCES crash.c probe.c)
gba_rom(dma_gba SOURCES dma.c probe.c)
gba_rom(timing_gba SOURCES timing.c waits.c planted.S probe.c)
# The same as a debug build makes it: other loops, and no tail calls.
gba_rom(timing_gba_debug SOURCES timing.c waits.c planted.S probe.c OPTIONS -O0)
gba_rom(restless_gba SOURCES restless.c look_alikes.S waits.c probe.c)
gba_rom(load_gba SOURCES load.c load_loops.S probe.c)
