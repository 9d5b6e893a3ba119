/* Runs the core's events ahead of a CPU that waits, as far as its loop cannot notice them. A skip of turns
   can then span whole lines, where else it would end every few hundred cycles. Each kind of event
   is left to the core until it has shown that it does the same however late it is run. */
#pragma once

#include "console/gba/polling.h"
#include "emulator/mgba/hooks.h"

/* At power-on. */
void gf_mgba_open_event_skip(void);
/* The CPU must be in a loop whose turns repeat, and which reads no registers but those of the GBA_POLLS_ bits
   in `polls`. No event at or after `limit` is run, on the CPU's count of cycles. Gives when the next is due.
 */
int32_t gf_mgba_run_unnoticed_events(MgbaCpu *cpu, unsigned polls, int32_t limit);
/* Since power-on. */
uint64_t gf_mgba_events_run_ahead(void);
