/* Traces the Z80's branches, interrupts and waits, and the time for which it is stopped: GF_TRACE_Z80. */
#pragma once

#include "emulator/gpgx/z80_steps.h"

typedef enum { GPGX_Z80_RUNNING, GPGX_Z80_HELD, GPGX_Z80_IN_RESET } GpgxZ80State;

/* `z80` is kept. */
void gf_gpgx_z80_flow_open(const GpgxZ80 *z80);
void gf_gpgx_z80_flow_close(void);
/* After a power-on, a reset or a loaded state. */
void gf_gpgx_z80_flow_restart(GpgxZ80State state);
/* The 68000 is about to make this the state. Call it with or without a trace. */
void gf_gpgx_z80_flow_change(GpgxZ80State state);
/* Follows a change of gf_gpgx_trace.wants. */
void gf_gpgx_z80_flow_start(void);
void gf_gpgx_z80_flow_before_frame(void);
/* Sends the frame's events, once gf_gpgx_emit_follow_clock has been called. */
void gf_gpgx_z80_flow_after_frame(void);
