/* The point from which a recording counts its ticks. A loading screen that waits for the blank has ticks too,
   and more of them in a build that loads for longer, so the count is better started after it. */
#pragma once

#include "machine/machine.h"

/* Plays the journal from power-on, where the machine must stand, up to the first input or `last_frame`. Gives
   the function, to free, that the game's latest loop calls in every tick, and the frame of its first call; or
   NULL and 0 if the symbols name none. */
bool gf_find_tick_start(GfMachine *machine, int last_frame, char **function, int *frame, GfError *error);
