/* The input of a comparison that goes tick by tick. */
#pragma once

#include "machine/machine.h"

typedef struct {
    const GfMachineDesc *old;   /* the build on which a replay in frames was recorded */
    const char *input, *replay; /* those of the flags; either may be NULL */
    int ticks;
} GfTickInputDesc;

/* Opens a machine, and runs it to the point from which its ticks count. `flat` gets their input, to free. */
GfMachine *gf_open_in_ticks(const GfMachineDesc *desc, const GfTickInputDesc *input, GfSpan **flat,
                            GfError *error);
