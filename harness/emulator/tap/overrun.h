/* Finds array overruns: one instruction, DMA or BIOS call that stores at a constant stride from inside a
   known array to past its end, or that counts down into it from one element past its end. Clears and copies
   of whole sections are none, and nor is a shared routine that is called for two neighbours in turn. */
#pragma once

#include <glib.h>

#include "console/fault.h"
#include "console/ram.h"

/* One store by the CPU. The parts of an instruction's store may come one by one, with the same `time`. */
typedef struct {
    uint32_t pc;
    uint32_t address, size; /* with mirrors folded */
    uint32_t time;          /* the low bits of a count of the CPU's cycles */
    /* Anything that holds still within a call and differs between calls from two places: the link register,
       or the word on top of the stack. */
    uint32_t caller;
} GfStore;

typedef struct {
    uint32_t pc;
    uint32_t address, size; /* the part of the first store too many that lies past the array */
    GfRange array;
} GfOverrun;

/* An instruction's latest stores at one stride. */
typedef struct {
    uint32_t pc;
    GfRange range; /* the variable, or the gap between variables, that they have reached */
    uint32_t first, last, stride;
    uint32_t time, caller; /* of the last */
    uint32_t pauses[2];    /* the cycles before the last, and before the one before it */
    uint32_t long_pause; /* the latest that was longer than the one before it, as at the end of a row; or 0 */
    uint32_t previous_caller;
    bool is_variable;
    int steps_down; /* stores in a row into an array that it has entered from just past the end */
} GfStoreRun;

/* A run that has left its array, and may yet turn out to be a sweep of a whole section. */
typedef struct {
    GfOverrun overrun;
    GfStoreRun *run; /* NULL if there is none */
    uint32_t first, stride, caller;
    uint32_t last;
} GfOpenOverrun;

enum { GF_STORE_RUN_CACHE = 2048 };
/* The cycles by which the turns of one loop may differ. A return and a new call take more. */
enum { GF_PAUSE_SLACK = 6 };

typedef struct {
    const GfRamLayout *layout;
    void (*found)(const GfOverrun *overrun); /* for the CPU's; it may repeat itself */
    /* Whether a store's `caller` is an address just after a call, and no other data. */
    bool (*follows_call)(uint32_t caller);
} GfOverrunsDesc;

typedef struct {
    GfOverrunsDesc desc;

    GfStoreRun *cache[GF_STORE_RUN_CACHE];
    GfStoreRun no_run; /* what an empty slot of the cache points at */
    GHashTable *runs;  /* by instruction */
    GfOpenOverrun open;
    bool main_has_started;
    struct GfSweep *sweeps; /* an stb_ds array */
} GfOverruns;

/* It must not move afterwards. */
void gf_overruns_init(GfOverruns *overruns, GfOverrunsDesc desc);
void gf_overruns_free(GfOverruns *overruns);
/* After a reset or a loaded state. */
void gf_overruns_forget(GfOverruns *overruns);
/* Call it before the frame's events are flushed. `time` is on the clock of GfStore's. */
void gf_overruns_finish_frame(GfOverruns *overruns, uint32_t time);

/* Whether a DMA or BIOS call overruns an array by storing `size` bytes upwards from `address`. */
bool gf_overruns_check_block(GfOverruns *overruns, GfStore block, GfOverrun *overrun);

/* Its instruction is the overrun's `pc`. */
GfFault gf_overrun_fault(const GfOverrun *overrun);

/* A tap need not even gather a store's details if this is false. */
static inline bool gf_overruns_are_possible(const GfOverruns *overruns) {
    return overruns->desc.layout->variables.count > 0;
}

void gf_overruns_store_slowly(GfOverruns *overruns, GfStore store);

static inline void gf_store_run_add(GfStoreRun *run, GfStore store) {
    if (store.time == run->time)
        return;
    uint32_t pause = store.time - run->time;
    if (store.address - run->last != run->stride) {
        run->stride = store.address - run->last;
        run->first = run->last;
        run->long_pause = 0;
    } else if (pause > run->pauses[0] + GF_PAUSE_SLACK) {
        run->long_pause = pause;
    }
    run->last = store.address;
    run->pauses[1] = run->pauses[0];
    run->pauses[0] = pause;
    run->time = store.time;
    run->previous_caller = run->caller;
    run->caller = store.caller;
}

/* Call it for each of the CPU's stores to RAM. */
static inline void gf_overruns_store(GfOverruns *overruns, GfStore store) {
    GfStoreRun *run = overruns->cache[store.pc / 2 % GF_STORE_RUN_CACHE];
    if (run->pc == store.pc && store.address >= run->range.start &&
        store.address + store.size <= run->range.end)
        gf_store_run_add(run, store);
    else
        gf_overruns_store_slowly(overruns, store);
}
