/* A record of what the main code did in the frames that led to a loop. */
#pragma once

#include "machine/hang/loop.h"
#include "profile/main_code.h"

/* From the first end of a wait in one frame to the first in a later one. */
typedef struct {
    int frame;
    uint64_t wait;      /* a hash of where that wait was, and of the calls that led there; 0 if unknown */
    bool is_games_own;  /* and not the firmware's, whose start-up screen ticks too */
    int level;          /* the lowest that it reached, which is that of the loop that it is a turn of */
    uint32_t return_to; /* the first instruction that it ran at that level */
    GfRange code;       /* spans all its branches at that level */
} GfWaking;

/* Frames are the machine's, and 0 where there was none. */
typedef struct {
    GfMainCode code; /* as it stands at the end */
    GfWaking *ticks; /* an stb_ds array */
    int first_frame, frame;
    int first_in_game;  /* frame in which the game's own code ran */
    int last_outside;   /* frame in which the main code did something that the loop does not */
    int last_in_level;  /* frame in which it ran on the loop's own stack pointer */
    int last_interrupt; /* frame in which it was interrupted */
    int last_resume, frames_with_resume;
    uint32_t wait_address;   /* or 0 while the main code works */
    uint32_t last_call_site; /* in the game's own code */
    bool has_left_main;
} GfHistory;

/* Plays the frames after `after` again, up to `last`. Free the history even if it fails. */
bool gf_history_record(GfMachine *copy, int after, int last, const GfLoop *loop, GfHistory *history,
                       GfError *error);
void gf_history_free(GfHistory *history);
