/* A function that starts with a loop comes back to its entry on each turn, which is no new call. */
#pragma once

#include "machine/machine.h"
#include "profile/source.h"

typedef struct {
    uint32_t address;
    uint32_t next; /* where the CPU goes on if it is not taken; its own address if it always is */
} GfLoopJump;

/* Call it in a hook at the entry, where the code is surely in memory. Gives the jumps from inside the call
   back to there, as an stb_ds array to free. Some may lie in the middle of an instruction, and never run. */
GfLoopJump *gf_find_loop_jumps(GfMachine *machine, GfEntry entry, const GfRegisters *registers);
