/* Finds the instructions on either side of a moment, recording windows as it needs them. */
#pragma once

#include "debugger/window.h"

/* How a search ended. */
typedef enum {
    GF_SEARCH_FOUND,
    GF_SEARCH_EXHAUSTED, /* it came to power-on, to a crash or to its limit */
    GF_SEARCH_INTERRUPTED,
    GF_SEARCH_FAILED
} GfSearchEnd;

/* Asked between frames whether the user wants the search to end. */
typedef struct {
    bool (*is_interrupted)(void *user);
    void *user;
} GfInterruption;

typedef struct {
    GfMachine *machine;
    GfInterruption interruption;
    GfWindow window;
    uint32_t reach; /* cycles in the last window; 0 after a jump. It grows while the user keeps stepping. */
} GfWalker;

/* The step of an instruction's own moment. It lasts until the next call of a walker. */
const GfStep *gf_walker_step_at(GfWalker *walker, GfMoment moment, GfError *error);
/* Moves to the first instruction at or after the moment. */
GfSearchEnd gf_walker_first_from(GfWalker *walker, GfMoment *moment, GfError *error);
/* Moves to the last instruction before it. */
GfSearchEnd gf_walker_last_before(GfWalker *walker, GfMoment *moment, GfError *error);
