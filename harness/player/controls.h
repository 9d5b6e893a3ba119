/* The keyboard and game pads, as a console's input and as commands to the player. */
#pragma once

#include <SDL.h>

#include "console/input.h"

typedef enum {
    GF_DO_NOTHING,
    GF_DO_QUIT,
    GF_DO_PAUSE,
    GF_DO_STEP,
    GF_DO_STEP_BACK,
    GF_DO_MARK,
    GF_DO_NEXT_VIEW,
    GF_DO_MUTE,
    GF_DO_TOGGLE_LOAD
} GfPlayCommand;

/* Set `console`, and leave the rest zero. */
typedef struct {
    const GfConsole *console;
    bool is_typing; /* every key but F12 goes to the console's keyboard */
    bool is_fast;
    GfInput by_key[SDL_NUM_SCANCODES];
    GfInput tapped; /* since the last frame */
    SDL_GameController *pads[GF_PADS];
} GfControls;

GfPlayCommand gf_controls_handle(GfControls *controls, const SDL_Event *event);
/* The next frame's input: what is down, and what went down and up again since the last call. */
GfInput gf_controls_take(GfControls *controls);
/* A line, to free, that says which key is which button. */
char *gf_controls_legend(const GfControls *controls);
void gf_controls_close(GfControls *controls);
