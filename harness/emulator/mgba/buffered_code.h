/* Times code in the cartridge while its prefetch buffer is on, which takes a look at every access. Each call
   adds to the stream's `console.excess`. */
#pragma once

#include "emulator/mgba/stream.h"

/* The CPU has come from elsewhere, and begins the stream's `console.next` at `clock`. */
void gf_mgba_begin_buffered_code(uint32_t clock);
/* At each of the core's events in other code, which after a few runs without these hooks. */
void gf_mgba_rest_buffered_code(void);
/* Before the core takes it. `keeps_set` unless it switches between ARM and Thumb. */
void gf_mgba_time_buffered_branch(uint32_t from, uint32_t to, bool keeps_set);
/* Times all before the instruction at `end`, which the core begins at `clock`. */
void gf_mgba_time_buffered_code(uint32_t end, uint32_t clock);
/* After that: DMA or a halt has held the CPU for so long. */
void gf_mgba_time_buffered_pause(int32_t cycles);
