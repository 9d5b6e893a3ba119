/* Makes input as short and as plain as it can be while it still does something. */
#pragma once

#include "search/moves.h"

/* Gives the length of the input at which it does, or -1 if it does not. */
typedef int (*GfStillDoes)(const GfMove *moves, void *user);

/* Replaces moves that do it. It asks at most `most_tries` times. */
void gf_shrink(GfMove **moves, GfStillDoes still_does, void *user, int most_tries);
