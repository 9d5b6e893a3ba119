/* Traces branches, calls, interrupts and waits, by wrapping the opcodes that change the flow. */
#pragma once

#include <stdint.h>

void gf_gpgx_flow_open(void);
/* Follows a change of gf_gpgx_trace.wants. Under a trace it sends START. */
void gf_gpgx_flow_start(void);
/* These two are for frames under a trace. */
void gf_gpgx_flow_before_frame(void);
void gf_gpgx_flow_after_frame(void);
/* A hook has moved the CPU from the instruction at `from`, which has not run. */
void gf_gpgx_flow_moved(uint32_t from);
/* Around a call, which works even if the game is waiting. */
void gf_gpgx_flow_before_call(void);
void gf_gpgx_flow_after_call(void);
