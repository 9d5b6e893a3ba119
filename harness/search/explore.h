/* Searches input for crashes, hazards, failed hooks and slowdowns, and shrinks what it finds. Unless the
   deadline cuts it short, the result depends on the seed, and not on the number of jobs. */
#pragma once

#include "profile/coverage/coverage.h"
#include "search/guided_search.h"

typedef struct {
    int first_frame;
    int runs;
    int branches;        /* pieces of code that the runs reached */
    GfFinding *findings; /* one for each cause, the worst first */
    int unjudged_reads;  /* of unwritten memory, for which the deadline left no time */
    GfShot *places;      /* where the runs got to */
    GfCoverage coverage; /* since power-on; only its functions are exact */
} GfExploration;

/* Call it at power-on. The execution follows what the machine runs before the search, and outlives it. */
bool gf_explore_prepare(GfMachine *machine, void *execution, GfError *error);
/* Runs the machine to the frame before the search's first. */
bool gf_explore_go_to_start(GfMachine *machine, const GfSearchDesc *desc, GfExecution *execution,
                            GfError *error);
/* Leaves the machine where it is. Free what was found even if this fails. */
bool gf_explore(GfMachine *machine, const GfSearchDesc *desc, GfExecution *execution, GfExploration *found,
                GfError *error);
void gf_exploration_free(GfExploration *found);
