/* Turns input in frames into steps that follow the game: its ticks, and the calls that begin its scenes. */
#pragma once

#include "starter/steps.h"

/* A longer tick is taken for loading, or for a screen that does not wait for the blank. */
enum { GF_LONGEST_STEADY_TICK = 12 };

typedef struct {
    const char *name;
    int *frames; /* in which it was called, in order and once each */
} GfCalledFunction;

/* What a game did after frame `start`. Its arrays are stb_ds's. */
typedef struct {
    int start;
    int *ticks;                  /* the frame in which each began */
    GfCalledFunction *functions; /* those that a test can wait for, in the order of their first calls */
} GfPace;

/* Runs on to the frame, on a machine with no listeners. Without a tap the pace stays empty. */
bool gf_pace_record(GfPace *pace, GfMachine *machine, int frame, GfError *error);
void gf_pace_free(GfPace *pace);

/* The steps that play a flat list from the end of one frame to the end of another. The buttons of the first
   are down already, and those of the last stay down. Where `pace` has no ticks, they count frames. It should
   reach more than GF_LONGEST_STEADY_TICK frames past `to`. */
GfStep *gf_paced_steps(const GfPace *pace, const GfSpan *flat, int from, int to);
