/* Joins lag frames into stretches. A game that drops to half its rate lags in every other frame, and that is
   one stretch. */
#pragma once

#include <stdbool.h>

enum {
    GF_LAG_GAP = 8,    /* a stall after more frames than this without one begins another stretch */
    GF_LONG_STALL = 10 /* one of so many frames is a stretch by itself: loading is no part of what follows */
};

/* A stall is the lag frames in a row of one tick. */
typedef struct {
    int first, last; /* frames that lag */
    int lag_frames;
    int stalls;
    int first_stall_end; /* its last frame */
} GfLagStretch;

/* Starts zeroed, but for `allowed`. */
typedef struct {
    int allowed;          /* a stall no longer than this is none */
    GfLagStretch stretch; /* of the stalls that have ended, or zeroed */
    GfLagStretch stall;   /* the one under way, or zeroed */
} GfLagJoiner;

/* Takes the next frame, and gives the stretch that has thereby ended, or a zeroed one. */
GfLagStretch gf_lag_add_frame(GfLagJoiner *joiner, int frame, bool lags, bool begins_tick);
/* Gives what is left, as if no more lag came. Call it until it gives a zeroed stretch. */
GfLagStretch gf_lag_flush(GfLagJoiner *joiner);
/* The first frame of the lag that has yet to be given, or 0. */
int gf_lag_open_since(const GfLagJoiner *joiner);
