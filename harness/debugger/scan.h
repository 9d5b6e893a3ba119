/* Playing whole frames at full speed, to find the nearest hit of a point in either direction. */
#pragma once

#include "debugger/points.h"
#include "debugger/walker.h"

typedef struct {
    GfMachine *machine;
    const GfPoint *points;
    GfInterruption interruption;
    GfMoment from;

    /* What was found. For an access, the moment is that of the instruction after it, or the end of its slice.
       If the scan is interrupted, it is the end of the frame that was reached. */
    const GfPoint *point;
    GfMoment moment;
} GfScan;

/* It ends with the slice of `limit`, or with one that crashes. */
GfSearchEnd gf_scan_forwards(GfScan *scan, GfMoment limit, GfError *error);
GfSearchEnd gf_scan_backwards(GfScan *scan, GfError *error);
