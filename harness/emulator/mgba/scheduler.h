/* What a trace shows of the time between instructions: halts, DMA and the start of interrupts. */
#pragma once

#include <stdint.h>

void gf_mgba_trace_scheduler(void);
/* Takes a branch that the scheduler makes, which is always to the vector of an interrupt. */
void gf_mgba_take_interrupt(void);
/* Between instructions: the next one, or where the CPU was before a branch whose event waits for DMA to end.
 */
uint32_t gf_mgba_reported_position(void);
