/* Random input that a player could give: no opposite directions, a few buttons at once, held a while. */
#pragma once

#include "search/trial.h"

typedef struct {
    GfInput *ways[2]; /* the vertical directions, and the horizontal */
    GfInput *buttons;
    GfInput reset; /* the buttons that restart the game, or none */
} GfControls;

/* `buttons` is as in GfExploreDesc. Free the controls either way. */
bool gf_controls_make(GfControls *controls, const GfConsole *console, const char *buttons, GfError *error);
void gf_controls_free(GfControls *controls);
/* So many frames of moves, which tend to start close to what was `held`. */
GfMove *gf_random_moves(const GfControls *controls, GfInput held, int frames, uint64_t *seed);
/* Each button of an input by itself, as an stb_ds array. */
GfInput *gf_input_parts(GfInput input);
