/* How busy each of the last frames was. */
#pragma once

#include "machine/machine.h"
#include "profile/profiler.h"

enum { GF_METER_FRAMES = 240 };

typedef struct {
    float busy; /* from 0 to 1 */
    bool lag;
} GfLoad;

/* Set `machine` and `idle`, and leave the rest zero. */
typedef struct {
    GfMachine *machine;
    const char *idle;              /* a function in which all time is waiting, or NULL */
    GfProfiler *profiler;          /* NULL while it is off */
    GfLoad loads[GF_METER_FRAMES]; /* the newest is the last */
    int count;
} GfLoadMeter;

/* Starts afresh at the next frame. Fails where the emulator counts no cycles. */
bool gf_meter_start(GfLoadMeter *meter, GfError *error);
void gf_meter_stop(GfLoadMeter *meter);
