/* Searches input for crashes, hazards, failed hooks and lag, and shrinks what it finds. The result depends on
   the seed, and not on the number of jobs. */
#pragma once

#include "profile/coverage/coverage.h"
#include "search/guided_search.h"

typedef struct {
    int first_frame;
    int branches;        /* pieces of code that the runs reached */
    int unconfirmed;     /* findings that a run from power-on did not repeat */
    GfFinding *findings; /* one for each cause, the worst first */
    GfCoverage coverage; /* since power-on; only its functions are exact */
} GfExploration;

/* Call it at power-on. The execution follows what the machine runs before the search, and outlives it. */
bool gf_explore_prepare(GfMachine *machine, void *execution, GfError *error);
/* The machine has run from power-on and loaded no state. It is left at the frame where the search began.
   Free what was found even if this fails. */
bool gf_explore(GfMachine *machine, const GfSearchDesc *desc, GfExecution *execution, GfExploration *found,
                GfError *error);
void gf_exploration_free(GfExploration *found);
