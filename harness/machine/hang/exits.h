/* Where a loop could go. A trace shows only the branches that are taken, so this reads the machine code. It
   steps over calls, and does not follow a computed jump. */
#pragma once

#include "machine/state.h"

/* Empty when zeroed, as it also is if the code does not lead back to where the reading began. */
typedef struct {
    bool is_endless;    /* it tests no condition at all, as `for (;;);` does */
    bool has_condition; /* neither this nor that holds of code that could not be read */
    bool leads_away;    /* some branch leads to a return, or to another loop, and never back */
    struct GfReached *reached;
} GfExits;

/* `address` is that of an instruction in the loop. */
GfExits gf_exits_find(GfMachine *machine, uint32_t address);
/* Whether the loop's function can get from the loop to this instruction. */
bool gf_exits_reach(const GfExits *exits, const GfMachine *machine, uint32_t address);
/* The same for the call that has this return address. */
bool gf_exits_reach_call(const GfExits *exits, const GfMachine *machine, uint32_t return_to);
void gf_exits_free(GfExits *exits);
