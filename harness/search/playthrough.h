/* One play of some input under the tap, and what came of it. */
#pragma once

#include "profile/coverage/execution.h"
#include "search/finding.h"

/* A feature is what guides the search. The first are levels of frame load, and the rest branches. */
enum { GF_FEATURES = 1 << 18, GF_LOAD_FEATURES = 64 };

typedef struct {
    const GfMove *moves;
    int last_frame; /* with no input once the moves end; lag that is under way there is followed a while */
    int allowed_lag;
    /* NULL, or for each feature the frame from which reaching it is nothing new; 0 if it was never reached.
       The playthrough writes to it. */
    int *known_from;
    /* Both cost a copy of the machine or more. */
    bool looks_for_hang, judges_suspicions;
    const char *explains; /* NULL, or the cause of the finding that gets its whole message */
} GfPlaythrough;

static inline bool gf_feature_is_new(int known_from, int frame) {
    return !known_from || frame < known_from;
}

typedef struct {
    uint32_t feature;
    int frame;
} GfNewFeature;

/* Arrays are stb_ds's. */
typedef struct {
    GfFinding *findings;
    GfNewFeature *new_features; /* in the order of frames */
    GfCountedRange *ran;        /* like those, only with `known_from` */
    int slowest_frame;          /* of those that did not lag, or 0 */
    uint32_t slowest_busy;
} GfOutcome;

/* Plays on the machine itself, and packs the result. A crash or a failed hook is a finding, and no error. So
   is each hazard that the machine knows of, even from before. */
bool gf_play_through(GfMachine *machine, const GfPlaythrough *playthrough, GByteArray *out, GfError *error);
GfOutcome gf_outcome_unpack(GfUnpacker *in);
void gf_outcome_free(GfOutcome *result);
