/* Skips whole turns of a loop that only waits, exactly.

   Between two of the core's events, nothing changes but by the CPU. So if a turn leaves the registers and the
   memory as it found them, and reads nothing that moves with the clock, each turn before the next event will
   do the same and take as long. Their cycles are added, and the core runs the last one. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* At power-on. */
void gf_mgba_open_turn_skip(bool is_allowed);
/* Before each frame. Unsubscribe MGBA_SKIPPED_TURNS after it. */
void gf_mgba_skip_turns(bool is_heard);
/* Since power-on. */
uint64_t gf_mgba_skipped_cycles(void);
