/* Stops, breakpoints, and the CPU's registers. */
#pragma once

#include "emulator/emulator.h"

void gf_bluemsx_debugging_close(void);
/* Call when the core has returned from a frame, or a call of a function is over. */
void gf_bluemsx_end_frame_or_call(void);

/* For GfEmulatorOps. */
bool gf_bluemsx_stop_at(GfEmulator *emulator, uint32_t cycle, GfStopHook hook, void *user, GfError *error);
bool gf_bluemsx_breakpoints(GfEmulator *emulator, const GfBreakpoints *request, GfHitHook hook, void *user,
                            GfError *error);
bool gf_bluemsx_registers(GfEmulator *emulator, GfRegisters *registers, GfError *error);
bool gf_bluemsx_set_registers(GfEmulator *emulator, const GfRegisters *registers, GfError *error);
