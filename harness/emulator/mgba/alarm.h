/* The core has no hook for an instruction, but it leaves its loop of instructions when its next event is due.
   An alarm brings that moment forward, so that `process_events` is called with nothing for the core to do. */
#pragma once

#include "emulator/mgba/hooks.h"

/* Replaces the alarm. It goes off after the first instruction that ends `cycles` or more from now, which must
   be at least 1, unless the core's own event comes first. */
void gf_mgba_set_alarm(MgbaCpu *cpu, uint32_t cycles);
/* Puts back the `next_event` that the core would have by now. */
void gf_mgba_cancel_alarm(MgbaCpu *cpu);
/* What that would be. */
int32_t gf_mgba_true_next_event(const MgbaCpu *cpu);
