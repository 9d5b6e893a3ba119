/* Calls the hooks of stops and breakpoints between instructions, by setting alarms. Also steps
   through code for a trace. */
#pragma once

#include "emulator/mgba/hooks.h"
#include "emulator/tap/stop.h"

/* Grows whenever a hook of a stop or a breakpoint is called. */
extern MGBA_HIDDEN uint64_t gf_mgba_hook_calls;

/* Around a frame or a call, whose cycles count from `start_clock`. The stop must last until the end. With no
   stop, no breakpoint and no trace of every branch, they do nothing. */
void gf_mgba_stops_begin(GfStop *stop, uint32_t start_clock);
void gf_mgba_stops_end(void);
/* After the breakpoints have changed, inside a hook or not. */
void gf_mgba_stops_follow_breakpoints(void);
/* Has the hook called for the accesses that have been noted: when their instruction is over, or at once for
   those of DMA or of a BIOS call that the core does itself. */
void gf_mgba_report_accesses(bool is_by_instruction);
/* During a branch: goes to the next one in steps, so that the trace knows which of some look-alikes that is.
 */
void gf_mgba_step_through_block(MgbaCpu *cpu);
/* When the stop is due, on the CPU's count of cycles; INT32_MAX if none is set. */
int32_t gf_mgba_next_stop(const MgbaCpu *cpu);
