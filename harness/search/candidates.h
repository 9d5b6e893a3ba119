/* What a search's runs have found, with one finding for each cause. */
#pragma once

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
    bool judges_lag;       /* else there is no time for that, and its lag is passed over */
} GfCandidateRun;

bool gf_candidates_add(GfCandidates *candidates, const GfCandidateRun *run, const GfOutcome *played,
                       GfError *error);
bool gf_candidates_have_fault(const GfCandidates *candidates);
void gf_candidates_free(GfCandidates *candidates);
