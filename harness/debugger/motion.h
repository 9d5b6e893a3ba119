/* Moving a debugger. */
#pragma once

#include "debugger/debugger.h"

typedef enum {
    GF_PAUSE_STEPPED,
    GF_PAUSE_POINT,
    GF_PAUSE_FAILURE, /* at that landmark */
    GF_PAUSE_CRASH,   /* the same */
    GF_PAUSE_POWER_ON,
    GF_PAUSE_INTERRUPTED,
    GF_PAUSE_ERROR
} GfPauseReason;

/* Why a motion ended. */
typedef struct {
    GfPauseReason reason;
    const GfPoint *point; /* it lasts until the points change */
} GfPause;

/* By one instruction. */
GfPause gf_debugger_step(GfDebugger *debugger, bool is_backwards, GfError *error);
/* Steps forwards once, and then while the instruction lies in the range and has no breakpoint. */
GfPause gf_debugger_step_through(GfDebugger *debugger, GfRange code, GfError *error);
/* To the nearest point or landmark. */
GfPause gf_debugger_continue(GfDebugger *debugger, bool is_backwards, GfError *error);
/* To the end of a frame, or to a crash before that. */
GfPause gf_debugger_go_to_frame(GfDebugger *debugger, int frame, GfError *error);
