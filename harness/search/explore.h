/* Searches input for crashes, failed hooks and lag, and shrinks what it finds. The result depends on the
   seed, and not on the number of jobs. */
#pragma once

#include "machine/machine.h"

typedef struct {
    int from;   /* the first frame to search; 0 for the one after the game has started */
    int frames; /* the last */
    int runs;
    uint64_t seed;
    int jobs;
    int allowed_lag;                 /* so many lag frames in a row are no finding */
    const char *buttons;             /* those to try, as "left+right+a"; NULL for the first pad's */
    bool has_hooks;                  /* they may keep state, so every run starts where the machine stands */
    bool is_blind;                   /* plain random input, to measure the search against */
    void (*progress)(int runs_done); /* NULL, or called after each round, in another process */
} GfExploreDesc;

/* The worst come first. */
typedef enum {
    GF_FOUND_CRASH,
    GF_FOUND_ASSERTION,
    GF_FOUND_LAG,
    GF_FOUND_LOADING, /* lag between two scenes, which is no fault */
    GF_FOUND_SLOWEST  /* the busiest frame, when nothing else was found */
} GfFindingKind;

typedef struct {
    GfFindingKind kind;
    int frame;
    int run; /* the first that met it, from 1 */
    char *message;
    char *replay; /* a replay file's text, counted from power-on; NULL for loading */
} GfFinding;

typedef struct {
    int first_frame;
    int branches;        /* pieces of code that the runs reached */
    int unconfirmed;     /* findings that a run from power-on did not repeat */
    GfFinding *findings; /* an stb_ds array, one for each cause */
} GfExploration;

/* The machine has run from power-on and loaded no state. It is left at the frame where the search began. */
bool gf_explore(GfMachine *machine, const GfExploreDesc *desc, GfExploration *found, GfError *error);
void gf_exploration_free(GfExploration *found);
