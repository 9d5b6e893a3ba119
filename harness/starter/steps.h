/* The statements of a first test that give input and let time pass, to play and to write. */
#pragma once

#include "machine/machine.h"

typedef struct {
    enum { GF_STEP_HOLD, GF_STEP_RELEASE, GF_STEP_FRAMES, GF_STEP_TICKS, GF_STEP_CALL } kind;
    int count; /* of frames or ticks; for a call, the most frames to wait for it */
    GfInput buttons;
    const char *function; /* it lasts as long as the machine */
} GfStep;

/* Lists of steps are stb_ds arrays. */
bool gf_steps_play(GfMachine *machine, const GfStep *steps, GfError *error);
/* As Lua, to free. */
char *gf_steps_text(const GfConsole *console, const GfStep *steps);
