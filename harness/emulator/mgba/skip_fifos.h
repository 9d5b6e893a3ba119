/* While nobody hears, does most overflows of the two sound timers in place of the core. Each takes a byte
   from the FIFOs, and makes no sample of it. One that asks for DMA or an interrupt is left to the core. */
#pragma once

#include <stdbool.h>

/* At power-on. */
void gf_mgba_open_fifo_skip(void);
/* Before each frame, since a reset gives the core its timers back. */
void gf_mgba_skip_fifos(bool skips);
/* Whether it has proved itself on this core, which takes a game that plays samples. */
bool gf_mgba_can_skip_fifos(void);
