/* The game's waits, by address. A tap reports one only if the CPU stays in it, so a wait that takes no time
   is found as straight code that runs through a known one. */
#pragma once

#include "console/ram.h"
#include "console/trace.h"
#include "profile/symbols.h"

typedef struct {
    uint32_t head; /* where it is said to wait */
    uint32_t test; /* an instruction that every way through it runs */
} GfWaitSite;

enum { GF_READ_RUNS = 4096 };

/* Empty when zeroed. */
typedef struct {
    GfWaitSite *sites; /* an stb_ds array */
    uint32_t lowest, highest;
    GfRange read_runs[GF_READ_RUNS]; /* a direct-mapped cache of those that have been searched */
} GfWaitSites;

/* The CPU has been seen to wait there. */
void gf_wait_sites_add(GfWaitSites *waits, uint32_t head);
/* Reads straight code that has run, for waits that the CPU has never stayed in. */
void gf_wait_sites_find(GfWaitSites *waits, const GfSymbols *symbols, GfRange run);
void gf_wait_sites_free(GfWaitSites *waits);
/* Whether the code of a function holds a wait. */
bool gf_function_waits(const GfSymbols *symbols, const GfSymbol *function);
const GfWaitSite *gf_wait_sites_search(const GfWaitSites *waits, GfRange run, const GfEvent *event);

/* A compiler may test a wait's condition once before its loop, and jump over that. */
enum { GF_LONGEST_SKIPPED_WAIT = 32 };

/* The wait that the straight code before a branch has run through, or that the branch skips; else NULL. */
static inline const GfWaitSite *gf_wait_passed(const GfWaitSites *waits, GfRange run, const GfEvent *event) {
    if (run.start > waits->highest || run.end + GF_LONGEST_SKIPPED_WAIT < waits->lowest)
        return NULL;
    return gf_wait_sites_search(waits, run, event);
}
