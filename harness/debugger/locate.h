/* The moment of a crash or a hazard, which the machine knows only by its frame and its instruction. */
#pragma once

#include "machine/slices.h"

/* Looks in a slice, and in the calls that follow it in its frame. The instruction may run many times, and
   this gives the time that was at fault. If it is not one of the main CPU's, it gives the end of the frame.
 */
bool gf_locate_fault(GfMachine *machine, const GfFault *fault, GfMoment slice, GfMoment *moment,
                     GfError *error);
