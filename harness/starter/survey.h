/* Plays a game that nobody has described, to find what a first test of it should do. */
#pragma once

#include "machine/machine.h"

enum {
    GF_STEADY_FRAMES = 60, /* for which a picture must keep its brightness, to count as settled */
    GF_MOVE_FRAMES = 90,   /* after which a move's picture is compared with the one that no input gives */
    GF_PRESS_FRAMES = 8,   /* slow menus miss a shorter press */
    GF_MOST_MOVES = 3
};

/* After `wait` frames, buttons are pressed or held, and `run` frames follow. Only the last can be held. */
typedef struct {
    const char *buttons;
    bool is_held;
    int wait, run;
} GfSurveyMove;

typedef struct {
    int settled; /* the frame from which the game's first picture was steady */
    GfSurveyMove moves[GF_MOST_MOVES];
    int move_count;
    int rest; /* frames to wait after the moves, if none is held, before the frames that are measured */
} GfSurvey;

/* The firmware's pictures, like a BIOS logo, as an stb_ds array of hashes, and a frame before their end. */
typedef struct {
    uint64_t *pictures;
    int frames;
} GfFirmware;

/* Opens a machine of its own, so no other may be open. */
bool gf_survey_firmware(const GfConsole *console, const GfMachineDesc *desc, GfFirmware *firmware,
                        GfError *error);
/* Goes on from the machine's frame, and leaves it where GF_MOVE_FRAMES frames are worth measuring: at the
   start of the held move, with its buttons down, or else after the last. */
bool gf_survey(GfMachine *machine, const GfFirmware *firmware, GfSurvey *survey, GfError *error);
