/* One play of some input under the tap, and what came of it. */
#pragma once

#include "search/explore.h"
#include "search/moves.h"

enum { GF_FEATURES = 1 << 18, GF_LOAD_FEATURES = 64 };

typedef struct {
    const GfMove *moves;
    int last_frame; /* with no input once the moves end; lag that is under way there is followed a while */
    int allowed_lag;
    /* NULL, or for each of GF_FEATURES the frame from which it is no news; 0 if it was never seen. The first
       are levels of frame load, and the rest branches. The trial writes to it. */
    int *known;
} GfTrial;

static inline bool gf_is_news(int known, int frame) {
    return !known || frame < known;
}

/* Plays on the machine itself, and gives:
   "findings": [{"kind", "cause", "frame", "length", "message"}], where equal causes are one fault;
   "busy" and "busiest": the cycles and number of the slowest frame that did not lag;
   "news": [[frame, feature]], for features that were not known, in order. */
json_t *gf_trial_play(GfMachine *machine, const GfTrial *trial, GfError *error);
/* Of a trial's findings, the first with this cause, or NULL. */
const json_t *gf_trial_finding(const json_t *played, const char *cause);
