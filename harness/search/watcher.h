/* Follows a machine's trace, for lag and for the features that guide the search. */
#pragma once

#include "profile/coverage/execution.h"
#include "search/finding.h"

/* A feature is what guides the search. The first are levels of frame load, and the rest branches. */
enum { GF_FEATURES = 1 << 18, GF_LOAD_FEATURES = 64 };

typedef struct {
    uint32_t feature;
    int frame;
} GfNewFeature;

static inline bool gf_feature_is_new(int known_from, int frame) {
    return !known_from || frame < known_from;
}

/* Arrays are stb_ds's. */
typedef struct {
    GfFinding *findings;
    GfNewFeature *new_features; /* in the order of frames */
    GfCountedRange *ran;        /* like those, only with `known_from` */
    int slowest_frame;          /* of those that did not lag, or 0 */
    uint32_t slowest_busy;
    GfShot *shots; /* the last frame, if it was wanted */
} GfOutcome;

typedef struct GfWatcher GfWatcher;

/* Watches from the machine's frame, the origin, for as long as the process lasts. `finds_lines` gives lag its
   source line, and costs time. */
GfWatcher *gf_watcher_new(GfMachine *machine, int allowed_lag, bool finds_lines, GfError *error);
/* The machine then runs faster, and no more outcomes can be had. */
void gf_watcher_stop(GfWatcher *watcher);
GfMachine *gf_watcher_machine(const GfWatcher *watcher);
int gf_watcher_origin(const GfWatcher *watcher);

/* Starts a new outcome, of what begins up to `last_frame`. `known_from` is NULL, or has for each feature the
   frame from which reaching it is nothing new, and 0 if it was never reached. */
void gf_watcher_begin(GfWatcher *watcher, int last_frame, const int *known_from);
/* The lag that is under way. */
const GfLagJoiner *gf_watcher_lag(const GfWatcher *watcher);
/* Ends that lag, and hands over the outcome. */
GfOutcome gf_watcher_end(GfWatcher *watcher);
