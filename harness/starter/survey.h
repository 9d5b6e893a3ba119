/* Plays a game that nobody has described, to find the way to its play. */
#pragma once

#include "starter/pictures.h"
#include "starter/steering.h"

enum {
    GF_MOVE_FRAMES = 60,         /* for which a test holds the buttons that move something */
    GF_SURVEYED_MOVE_FRAMES = 80 /* for which those are known not to crash the game */
};

typedef enum {
    GF_FOUND_NO_CONTROL, /* the pad moves nothing, anywhere */
    GF_FOUND_CONTROL,    /* it does, but no more than it would in a menu */
    GF_FOUND_PLAY
} GfSurveyVerdict;

typedef struct {
    GfSurveyVerdict verdict;
    int settled;    /* the frame from which the game's first picture was steady */
    int play_frame; /* after which the pad moves most; with no control, the end of the first picture */
    char buttons[GF_MOVE_TEXT_SIZE]; /* that move something there, or "" */
    GfSpan *input; /* a flat list to free: from power-on to `play_frame`, and then those buttons */
} GfSurvey;

/* Goes on from the machine's frame. It leaves the machine anywhere, with `input` in its journal. */
bool gf_survey(GfMachine *machine, const GfFirmware *firmware, GfSurvey *survey, GfError *error);
