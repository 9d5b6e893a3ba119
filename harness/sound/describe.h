/* Two scores' differences, in words. */
#pragma once

#include "sound/match.h"

typedef struct {
    const GfScore *expected, *actual;
    int drift;
    int frames_before; /* of the run, so that a message names the run's frames and not the score's */
    GfSoundDifference *differences; /* what gf_match_scores gives */
} GfScoreComparison;

/* "FM 3 lacks the A4 of frame 412". The caller frees it. */
char *gf_describe_difference(const GfScoreComparison *comparison, const GfSoundDifference *difference);
/* Such as "all sound stops in frame 300", to free. NULL if the game plays on as long as it should. */
char *gf_describe_stop(const GfScoreComparison *comparison);
/* One line, to free: what is wrong with the whole, the first difference, and how many follow. There must be
   at least one. */
char *gf_summarise_differences(const GfScoreComparison *comparison);
