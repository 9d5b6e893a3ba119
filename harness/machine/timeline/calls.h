/* Calls of single functions, as the journal keeps them. Each leaves its outcome in the machine's `call_end`.
   A crash in one ends only the call, since the CPU is put back. */
#pragma once

#include "machine/state.h"

/* Makes a call for the first time. For its length, `stack` is in memory at `stack_address`. */
bool gf_timeline_call(GfMachine *machine, const GfCall *call, uint32_t stack_address, const GByteArray *stack,
                      GfError *error);
/* Makes the call that is the journal's next action. */
bool gf_timeline_play_call(GfMachine *machine, GfError *error);
