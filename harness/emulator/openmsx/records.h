/* Turns what the Tcl procedures recorded during a run into events. */
#pragma once

#include "console/msx/debug_port.h"
#include "console/msx/video_events.h"
#include "emulator/openmsx/checks.h"
#include "emulator/openmsx/sound.h"

typedef struct {
    GfEvents events;
    uint64_t time; /* of the record being played */
    GfMsxDebugPort debug_port;
    GfVdpWatcher vdp;
    GfMsxRamSearch ram_search;
    GfOpenMsxSound sound;
    uint8_t *unplayed; /* an stb_ds array of the records that lay past the last horizon */

    /* Of the last run. */
    int frames;
    bool has_drawn;    /* its last frame */
    bool has_stopped;  /* for a fault or an arrival */
    GfCallResult call; /* how it stands; its `end` is ENDLESS while it runs */
    bool has_call_ended;
} GfRecords;

void gf_records_open(GfRecords *records, GfEventSink sink, void *user);
void gf_records_close(GfRecords *records);
/* Forgets what was left over from the last trace. */
void gf_records_restart(GfRecords *records);
/* Sends the events to the sink before it returns. */
void gf_records_play(GfRecords *records, GfByteView bytes);
/* The same in the middle of a run. Keeps for the next of these calls all from the first branch that ends
   after the horizon. */
void gf_records_play_until(GfRecords *records, GfByteView bytes, uint64_t horizon);
