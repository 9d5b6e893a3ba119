/* The search itself: runs of random input, branched from the moments that reached something new. */
#pragma once

#include "profile/coverage/execution.h"
#include "search/finding.h"

typedef struct {
    int from;   /* the first frame to search; 0 for the one after the game has started */
    int frames; /* the last */
    int runs;
    uint64_t seed;
    int jobs;
    int allowed_lag;                 /* so many lag frames in a row are no finding */
    const char *buttons;             /* those to try, as "left+right+a"; NULL for the first pad's */
    bool has_hooks;                  /* they may keep state, so every run starts where the machine stands */
    bool is_unguided;                /* plain random input, to measure the search against */
    void (*progress)(int runs_done); /* NULL, or called after each round, in another process */
} GfSearchDesc;

/* Runs that start from saved states may differ from a run from power-on, so these are yet to be confirmed. */
typedef struct {
    GfFinding *candidates; /* the first finding of each cause */
    GfFinding slowest;
    int branches;        /* pieces of code that the runs reached */
    GfCountedRange *ran; /* an stb_ds array of the code that they ran */
} GfSearchResult;

/* Searches from the machine's frame, on a copy. */
bool gf_guided_search(GfMachine *machine, const GfSearchDesc *desc, GfSearchResult *result, GfError *error);
void gf_search_result_free(GfSearchResult *result);
