/* With the prefetch buffer off, the core errs only in which fetches restart: on a console the one after a
   shift by a register does, and a load of the PC brings no restart but its branch's. The code alone tells
   that, so no access needs a hook. */
#pragma once

#include "emulator/mgba/stream.h"

/* Straight code in the cartridge, whose last instruction is a taken branch. */
typedef struct {
    uint32_t first; /* plus ARM_THUMB_BIT in Thumb */
    uint32_t last;
    int32_t restarts; /* on a console, less the core's */
} MgbaUnbufferedRun;

enum { MGBA_UNBUFFERED_RUNS = 2048 };

extern MGBA_HIDDEN MgbaUnbufferedRun gf_mgba_unbuffered_runs[MGBA_UNBUFFERED_RUNS];

void gf_mgba_forget_unbuffered_runs(void);
/* Of the instructions from `first` to before `end`. One with a condition
   counts as if that held. */
int32_t gf_mgba_count_shifts(ArmCode code, uint32_t first, uint32_t end);
void gf_mgba_decode_unbuffered_run(MgbaUnbufferedRun *run, uint32_t first, uint32_t last);

static inline int32_t gf_mgba_missing_restarts(uint32_t first, uint32_t last) {
    MgbaUnbufferedRun *run = &gf_mgba_unbuffered_runs[(first + 5 * last) / 2 % MGBA_UNBUFFERED_RUNS];
    if (run->first != first || run->last != last)
        gf_mgba_decode_unbuffered_run(run, first, last);
    return run->restarts;
}
