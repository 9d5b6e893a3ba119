/* Makes steps of what a survey found, and plays them from power-on as the tests will. The survey went by
   saved states, which not every emulator restores to the cycle, and met the hazards of input that no test
   gives. */
#pragma once

#include "starter/steps.h"
#include "starter/survey.h"

typedef struct {
    GfStep *given;    /* the user's input, from power-on */
    GfStep *to_first; /* from there to the first picture */
    GfStep *to_play;  /* from there too */
    GfStep *move;     /* in play */
    int play_frame;   /* at the end of `to_play` */
} GfRehearsal;

/* `given_frames` is the length of the user's input. Leaves the machine at `play_frame`, and lowers the
   survey's verdict if the pad moves nothing there after all. */
bool gf_rehearse(GfMachine *machine, GfSurvey *survey, int given_frames, GfRehearsal *rehearsal,
                 GfError *error);
void gf_rehearsal_free(GfRehearsal *rehearsal);
