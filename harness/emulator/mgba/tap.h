/* What the adapter asks of the tap, which follows a game through the function pointers that mGBA's CPU calls.
   The run itself never changes. hooks.h lists the files that do the work. */
#pragma once

#include "emulator/mgba/layout.h"

/* Crashes, hazards and watches are followed from here on. */
void gf_mgba_tap_open(GfEvents *events, const MgbaLayout *layout, const GfEmulatorDesc *desc);
void gf_mgba_tap_close(void);
/* Gives the core its own functions back, for a reset or a loaded state. Restarting takes them again, and
 * starts any trace anew. */
void gf_mgba_tap_suspend(void);
void gf_mgba_tap_restart(void);

void gf_mgba_tap_trace(unsigned wants);
void gf_mgba_tap_watch(const uint32_t *addresses, size_t count);
bool gf_mgba_tap_breakpoints(const GfBreakpoints *request, GfHitHook hook, void *user, GfError *error);
void gf_mgba_tap_before_frame(GfStop *stop, bool is_heard);
void gf_mgba_tap_after_frame(void);
/* Fails if a traced frame did not end where the core's own video clock had it. */
bool gf_mgba_tap_check_clock(GfError *error);
