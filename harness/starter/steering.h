/* What the pad moves at one point of a game. */
#pragma once

#include "starter/attempt.h"

enum { GF_MOVE_TEXT_SIZE = 48 };

typedef struct {
    char buttons[GF_MOVE_TEXT_SIZE]; /* those that move most, to hold in a test; "" if nothing moves */
    int outcomes; /* the different pictures that the directions lead to, besides that of no input */
    bool goes_sideways;
    bool needs_button;  /* directions count only while another button is held */
    bool is_continuous; /* a direction that is held does more than one that is tapped */
    GfBranchSet code;   /* that runs with no input, or while something moves */
} GfSteering;

/* In order of preference, and ended by NULL. With a keyboard, the stick and the cursor key go together,
   which halves the attempts. */
const char *const *gf_directions_of(const GfConsole *console);

/* Tries each direction from `start`. `idle` is the attempt with no input. */
GfSteering gf_try_directions(GfMachine *machine, const GfSnapshot *start, const GfAttempt *idle);
/* The same with a button held, for a car that turns only while it drives. If no direction counts, what moves
   may be the button alone. */
GfSteering gf_try_directions_with(GfMachine *machine, const GfSnapshot *start, const GfAttempt *idle,
                                  const char *button);
