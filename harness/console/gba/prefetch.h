/* What code in the cartridge costs on a console, with the prefetch buffer on.

   While the CPU leaves the cartridge's bus alone, the prefetch buffer reads on, up to eight halfwords ahead.
   A fetch that it holds takes one cycle, and one that it has begun takes what is left. Any other use of that
   bus throws the buffer away, and the next fetch must restart: send its address again.

   These run for each load, store and branch of a profile. Those that give a number give the cycles that pass.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

enum { GBA_PREFETCH_HALFWORDS = 8 };

/* In cycles, as WAITCNT sets them for the code that is running. */
typedef struct {
    int32_t fetch;    /* an instruction that follows the last one read */
    int32_t halfword; /* likewise: `fetch` in Thumb, and half of it in ARM */
    int32_t restart;  /* what any other read costs more */
} GbaFetchCosts;

typedef struct {
    int32_t lead;    /* the cycles of fetching that are done already, unless it is stopped */
    bool is_stopped; /* the next fetch is a restart */
} GbaPrefetch;

/* Fetches in a row, of which at most all but the last are followed by one internal cycle each. */
static inline int32_t gf_gba_fetch(GbaPrefetch *buffer, GbaFetchCosts costs, int32_t fetches,
                                   int32_t internal) {
    int32_t reading = fetches * costs.fetch + (buffer->is_stopped ? costs.restart : -buffer->lead);
    buffer->is_stopped = false;
    int32_t cycles = GF_MAX(reading, fetches + internal);
    buffer->lead = cycles - reading;
    return cycles;
}

/* Cycles in which neither the CPU nor DMA uses the cartridge. */
static inline void gf_gba_leave_cartridge_idle(GbaPrefetch *buffer, GbaFetchCosts costs, int32_t cycles) {
    buffer->lead = GF_MIN(buffer->lead + cycles, GBA_PREFETCH_HALFWORDS * costs.halfword);
}

/* Before a read that the buffer does not hold. A halfword that is in its last cycle is finished first. */
static inline int32_t gf_gba_stop_prefetch(GbaPrefetch *buffer, GbaFetchCosts costs) {
    bool is_reading = !buffer->is_stopped && buffer->lead > 0;
    buffer->is_stopped = true;
    return is_reading && (uint32_t)(buffer->lead + 1) % (uint32_t)costs.halfword == 0;
}

/* A branch leads `skipped` instructions past the one that would have been fetched next. The buffer knows
   nothing of branches, and goes on if that is its first instruction, or the one that it is reading. */
static inline bool gf_gba_prefetch_survives_branch(GbaPrefetch *buffer, GbaFetchCosts costs,
                                                   uint32_t skipped) {
    if (skipped >= GBA_PREFETCH_HALFWORDS || buffer->is_stopped)
        return false;
    if (skipped == 0)
        return true;
    int32_t lead = buffer->lead - (int32_t)skipped * costs.fetch;
    if (lead < 0 || lead >= costs.fetch)
        return false;
    buffer->lead = lead;
    return true;
}
