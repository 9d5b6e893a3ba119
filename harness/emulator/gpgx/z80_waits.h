/* Skips the turns of a Z80 loop that only the 68000 can end, by moving the Z80's clock on to the frame's last
   line. If the 68000 takes the bus or resets the Z80 before then, the turns still to come are taken back. */
#pragma once

#include "emulator/gpgx/z80_flow.h"

/* `z80` is kept. With NULL, nothing is skipped. */
void gf_gpgx_z80_waits_open(const GpgxZ80 *z80);
void gf_gpgx_z80_waits_before_frame(GpgxZ80State state);
/* The 68000 is about to make this the state. */
void gf_gpgx_z80_waits_change(GpgxZ80State state);
void gf_gpgx_z80_waits_after_frame(void);
/* How many times a loop was skipped since power-on. */
uint64_t gf_gpgx_z80_skips(void);
