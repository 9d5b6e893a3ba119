/* What a search's runs have found, with one finding for each cause. */
#pragma once

#include "search/deadline.h"
#include "search/points.h"

/* Starts zeroed. */
typedef struct {
    GfFinding *findings; /* the first of each cause; of slowdowns, the longest */
    GfFinding slowest;
    struct {
        char *key; /* a cause */
        int value; /* how often its lag has been judged */
    } * judged;
} GfCandidates;

typedef struct {
    int number;
    const GfMove *moves;
    int origin;            /* the frame after which they begin */
    const GfPoint *points; /* from which its lag can be played again */
    GfDeadline *deadline;
} GfCandidateRun;

bool gf_candidates_add(GfCandidates *candidates, const GfCandidateRun *run, const GfOutcome *played,
                       GfError *error);
/* Whether there is a fault to shrink, or a suspicion to judge. */
bool gf_candidates_need_time(const GfCandidates *candidates);
void gf_candidates_free(GfCandidates *candidates);
