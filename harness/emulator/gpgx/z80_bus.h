/* Follows the two lines with which the 68000 stops the Z80, and traces the time for which it holds the bus.
 */
#pragma once

#include "emulator/gpgx/z80_flow.h"

void gf_gpgx_z80_bus_open(void);
/* After a power-on, a reset or a loaded state. */
void gf_gpgx_z80_bus_restart(const uint8_t *state);
GpgxZ80State gf_gpgx_z80_state(void);
/* After a trace's START, and after a call, which may have taken the bus or given it back. */
void gf_gpgx_z80_bus_report(void);
