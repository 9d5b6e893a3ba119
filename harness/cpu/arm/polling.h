/* Tells whether a loop only polls, and what, by reading its code. A tap has no need of this, since it can
   watch a turn run; but a loop that is left at once never takes one. */
#pragma once

#include "cpu/cpu.h"

enum { ARM_MOST_POLLED = 4 };

typedef struct {
    int count;
    uint32_t addresses[ARM_MOST_POLLED];
} ArmPolled;

/* False unless the loop from `head` to the branch at `tail` stores nothing, carries nothing from one turn to
   the next, and reads only addresses that the code before it spells out. */
bool gf_arm_read_poll(GfCode code, bool thumb, uint32_t head, uint32_t tail, ArmPolled *polled);
