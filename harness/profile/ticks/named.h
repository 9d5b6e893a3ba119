/* Finds the calls of the function that the user has named to start each tick. */
#pragma once

#include "console/trace.h"
#include "profile/source.h"

typedef struct {
    GfSymbols *symbols;
    GfEntry *entries;   /* an stb_ds array; NULL if no function is named */
    uint32_t run_first; /* of the straight code that is running, in an interrupt too */
} GfNamedTicks;

/* Takes each event of the main CPU, and gives how many calls it shows to have begun. */
int gf_named_ticks_take(GfNamedTicks *named, const GfEvent *event);
