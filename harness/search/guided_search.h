/* The search itself: runs of random input, branched from the moments that reached something new. */
#pragma once

#include "search/candidates.h"
#include "search/deadline.h"

typedef struct {
    int from;   /* the first frame to search; 0 for the one after the game has started */
    int frames; /* the last */
    int runs;   /* at most */
    GfDeadline *deadline;
    uint64_t seed;
    int jobs;
    int allowed_lag;                 /* so many lag frames in a row are no finding */
    const char *buttons;             /* those to try, as "left+right+a"; NULL for the first pad's */
    bool is_unguided;                /* plain random input, to measure the search against */
    void (*progress)(int runs_done); /* NULL, or called after each round */
} GfSearchDesc;

typedef struct {
    int runs;
    int branches; /* pieces of code that they reached */
    GfCandidates candidates;
    GfShot *places; /* the most distinct of the screens on which they ended */
} GfSearchResult;

/* Searches from the machine's frame, on copies, and adds the code that they ran to the execution. Free the
   result either way. */
bool gf_guided_search(GfMachine *machine, const GfSearchDesc *desc, GfExecution *execution,
                      GfSearchResult *result, GfError *error);
void gf_search_result_free(GfSearchResult *result);
