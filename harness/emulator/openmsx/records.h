/* Turns what the Tcl procedures recorded during a run into events. */
#pragma once

#include "console/msx/debug_port.h"
#include "emulator/emulator.h"
#include "emulator/openmsx/link.h"

/* Starts zeroed, but for `desc`. */
typedef struct {
    const GfEmulatorDesc *desc;
    GfEvent *events; /* not yet sent */
    uint64_t time;   /* of the record being played */
    GfMsxDebugPort debug_port;
    int frames;       /* of the last run */
    bool has_drawn;   /* its last frame */
    bool has_stopped; /* for a crash or an arrival */
} GfRecords;

/* Sends every event to the sink before it returns. */
void gf_records_play(GfRecords *records, GfBytes bytes);
void gf_records_free(GfRecords *records);
