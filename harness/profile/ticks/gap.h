/* What the main code does between two waits, and whether that is work.

   Anything long is. A short way on to another wait that stores nothing is not, as between the two halves of
   `while (in_blank); while (!in_blank);`. A short turn of a loop is work if the loop itself stores or calls
   something, which `for (i = 0; i < n; i++) wait();` does not. */
#pragma once

#include "console/ram.h"
#include "profile/main_code.h"
#include "profile/symbols.h"

typedef enum {
    GF_GAP_WORKS,
    GF_GAP_GOES_ON, /* to the next part of one wait */
    GF_GAP_COUNTS,  /* a turn of a delay */
    GF_GAP_POLLS,   /* a turn of a loop that waits for something else to change */
    GF_GAP_ENDLESS  /* a turn of a loop that nothing ends */
} GfGapKind;

enum { GF_MOST_GAP_RUNS = 16 };

/* Zero it before its first use. */
typedef struct {
    GfMainCode code;
    uint32_t wait, wait_sp; /* that it follows */
    uint32_t run_first;     /* of the straight code that is running */

    /* Of the outermost function that it has reached. */
    int level;
    uint32_t entry, exit; /* where it came in, and its latest call */
    int calls;
    bool has_jumped_back;
    int run_count;
    GfRange runs[GF_MOST_GAP_RUNS];
} GfGap;

/* The main code has left the wait at `wait`, and goes on at `address`. */
void gf_gap_begin(GfGap *gap, uint32_t wait, uint32_t wait_sp, uint32_t address);
/* Takes a branch of the main code. */
void gf_gap_follow(GfGap *gap, const GfEvent *event);
/* Ends it at a wait. `share` is the part of a frame that it has taken. */
GfGapKind gf_gap_end(GfGap *gap, const GfSymbols *symbols, uint32_t wait, uint32_t sp, double share);
void gf_gap_free(GfGap *gap);

/* Parts of a frame. A gap that is longer than the first is work, unless it is spent inside two calls of one
   function that waits, where an SDK reads the pads and flushes its queues. Past the second it always is. */
#define GF_SHORT_GAP (1.0 / 128)
#define GF_LONGEST_GAP (1.0 / 8)

/* Where the straight code ends that leads to a flow event or a wait. */
static inline uint32_t gf_run_end(const GfEvent *event) {
    if (event->kind == GF_EVENT_WAIT)
        return event->to;
    bool is_at_from = event->kind == GF_EVENT_JUMP || event->kind == GF_EVENT_RETURN;
    return event->from + is_at_from;
}
