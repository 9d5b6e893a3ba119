/* A copy of a machine that plays the journal again, a stretch at a time, with or without poison. */
#pragma once

#include "base/rpc.h"
#include "machine/state.h"

typedef struct {
    int start; /* the frame after which the first stretch begins */
    GfPoison poison;
    bool hears; /* the samples, which are exact only in a run from power-on; else the writes to sound chips */
    bool skims; /* video memory and registers stand for most pictures, which are slow to get */
    const GfCheckpoint *twin; /* a poisoned run that was parked at `start`, to go on from; or NULL */
} GfRerunDesc;

typedef struct {
    GfChild child;
    GfRpc rpc;
} GfRerun;

/* What a stretch of frames came to. */
typedef struct {
    uint64_t pictures; /* a hash of them, and of any crash */
    uint64_t sound;
    uint64_t state; /* a hash of the console's state at its end; 0 if there is none to compare */
    uint64_t suspect_reads;
    size_t actions_done;
} GfStretch;

bool gf_rerun_start(GfRerun *rerun, GfMachine *machine, GfRerunDesc desc, GfError *error);
/* Runs on to the end of a frame. */
bool gf_rerun_run_to(GfRerun *rerun, int frame, GfStretch *stretch, GfError *error);
/* Turns it into a parked process, which the caller then owns. */
bool gf_rerun_park(GfRerun *rerun, GfChild *parked, GfError *error);
/* It may be zeroed, or parked. */
void gf_rerun_stop(GfRerun *rerun);
