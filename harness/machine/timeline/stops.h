/* An emulator has one stop. It serves both the machine's user and the journal's actions inside a slice. */
#pragma once

#include "machine/state.h"

/* As the emulator's `stop_at`, for the slice that is running, or else for the next. The journal's actions of
   an instruction come before the hook. */
bool gf_timeline_stop_at(GfMachine *machine, uint32_t cycle, GfStopHook hook, void *user, GfError *error);

/* The emulator runs a frame, or a call, between these two. */
bool gf_timeline_begin_slice(GfMachine *machine, GfPhase phase, GfError *error);
void gf_timeline_end_slice(GfMachine *machine);
