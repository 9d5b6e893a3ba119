/* Moments of a playthrough to go on from. Each is a parked fork, with the machine, its hooks and its watcher.
   So a run from one is exactly the run that its whole input gives, as one from a saved state would not be. */
#pragma once

#include "search/playthrough.h"

typedef struct {
    GfMove *moves; /* from the search's origin to here */
    GfChild parked;
    int uses;
} GfPoint;

/* Runs in a fork of the point. `moves` count from the origin, and begin with the point's. */
typedef bool (*GfPointTask)(GfWatcher *watcher, const GfMove *moves, GfUnpacker *question, GByteArray *answer,
                            GfError *error);

/* The origin is where the machine stands. */
bool gf_point_at_origin(GfMachine *machine, int allowed_lag, GfPoint *point, GfError *error);
/* The point that the first `frames` frames of the moves lead to. */
bool gf_point_after(const GfPoint *from, const GfMove *moves, int frames, GfPoint *point, GfError *error);
void gf_point_free(GfPoint *point);

/* Collect the child for its answer. `question` may be NULL. */
bool gf_point_start_task(const GfPoint *point, GfPointTask task, const GfMove *moves,
                         const GByteArray *question, GfChild *child, GfError *error);
/* Of an stb_ds array whose first is the origin, the last that the first `frames` frames of the moves pass. */
const GfPoint *gf_points_nearest(const GfPoint *points, const GfMove *moves, int frames);
