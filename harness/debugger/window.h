/* A record of a short stretch of one slice, instruction by instruction. gdb steps one instruction at a time,
   and playing a frame again for each would be far too slow. */
#pragma once

#include "machine/slices.h"

/* For a cycle: later than every instruction of its slice. */
#define GF_SLICE_END UINT32_MAX

/* The moment before an instruction. */
typedef struct {
    uint32_t cycle;
    GfRegisters registers;
    size_t first_access; /* of those that follow it */
    size_t copy;         /* the latest copy of RAM */
} GfStep;

typedef struct {
    GfHitKind kind;
    GfRange range;
    uint8_t stored[GF_LONGEST_HIT];
} GfLoggedAccess;

typedef struct {
    uint8_t *bytes;      /* of each of the console's areas of RAM in turn */
    size_t first_access; /* of those that came after it */
} GfRamCopy;

/* Empty when zeroed. The lists are stb_ds arrays. */
typedef struct {
    GfMoment start;
    uint32_t end; /* the cycle of the first instruction that it lacks, or GF_SLICE_END */
    bool crashed; /* the slice ends in a crash */
    GfStep *steps;
    GfLoggedAccess *accesses;
    GfRamCopy *copies;
    GfRange *stores, *loads; /* what it logs besides every store to the areas of RAM */
} GfWindow;

/* Plays the slice again, and records the instructions from `start` until the cycle `end`. */
bool gf_window_record(GfWindow *window, GfMachine *machine, GfMoment start, uint32_t end, GfError *error);
/* Forgets what was recorded. */
void gf_window_clear(GfWindow *window);
void gf_window_free(GfWindow *window);
/* Sees that such accesses are logged from now on, which may clear the window. */
void gf_window_log(GfWindow *window, const GfConsole *console, GfHitKind kind, GfRange range);

bool gf_window_covers(const GfWindow *window, GfMoment moment);
/* How many of its steps come before a cycle. */
size_t gf_window_steps_before(const GfWindow *window, uint32_t cycle);
/* The accesses between a step and the next. */
const GfLoggedAccess *gf_window_accesses(const GfWindow *window, const GfStep *step, size_t *count);

/* Whether the range lies in one area of RAM, and can therefore be read at any step. */
bool gf_window_holds(const GfConsole *console, GfRange range);
void gf_window_read(const GfWindow *window, const GfConsole *console, const GfStep *step, GfRange range,
                    uint8_t *bytes);
