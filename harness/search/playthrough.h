/* One play of some input under the tap, and what came of it. */
#pragma once

#include "search/watcher.h"

/* Enough to see that a stretch of lag has ended. */
enum { GF_SEARCH_FOLLOWED_FRAMES = GF_LAG_GAP + 2 };

typedef struct {
    const GfMove *moves;   /* from the watcher's origin */
    int last_frame;        /* with no input once the moves end */
    int followed_frames;   /* past that, at most, to see the end of lag that is under way */
    const int *known_from; /* as gf_watcher_begin takes it */
    /* Both cost a copy of the machine or more. */
    bool looks_for_hang, judges_suspicions;
    bool takes_shot;
    const char *explains; /* NULL, or the cause of the finding that gets its whole message */
} GfPlaythrough;

/* Plays on to the end of the moves, which count from the origin. What it meets is no part of any outcome. */
bool gf_watcher_go_to(GfWatcher *watcher, const GfMove *moves, GfError *error);
/* Plays on the watcher's machine, which it spends, and packs the outcome. A crash or a failed hook is a
   finding, and no error. So is each hazard that the machine knows of, even from before. */
bool gf_play_through(GfWatcher *watcher, const GfPlaythrough *playthrough, GByteArray *out, GfError *error);
GfOutcome gf_outcome_unpack(GfUnpacker *in);
void gf_outcome_free(GfOutcome *outcome);
