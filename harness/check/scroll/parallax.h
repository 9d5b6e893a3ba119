/* The scroll check for a plane whose lines do not all scroll together. */
#pragma once

#include "check/scroll/match.h"

enum { GF_MOST_LINES = 512 };

/* Where in the world each line of the screen starts. */
typedef struct {
    int32_t x[GF_MOST_LINES];
    int32_t y; /* of the first */
} GfLinePositions;

typedef struct {
    GfLineCamera read_line_x; /* NULL looks for each band in the world */
    bool is_in_use;           /* lines have had their own scroll in some frame, or there is a `read_line_x` */
    int scrolls[GF_MOST_LINES];
    int matched_scrolls[GF_MOST_LINES]; /* those of the last match */
    GfLinePositions now, before; /* as a GfTrack's camera; with no `read_line_x`, `now` is the last match */
    int frames_still;
} GfParallax;

bool gf_parallax_start(GfParallax *parallax, const GfTrack *track, GfLineCamera read_line_x, GfError *error);
/* Call it once after each gf_track_read_frame. */
bool gf_parallax_read_frame(GfParallax *parallax, const GfTrack *track, const GfPlaneFrame *frame,
                            GfError *error);
/* Fails with the first band of lines that is wrong. */
bool gf_parallax_check(GfParallax *parallax, const GfTrack *track, const GfWorld *world,
                       const GfPlaneFrame *frame, GfError *error);
