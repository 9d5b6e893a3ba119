/* The user's breakpoints and watchpoints. */
#pragma once

#include "machine/breakpoints.h"

typedef struct {
    bool is_code, on_store, on_load;
    GfRange range; /* as events have addresses */
    /* What the debugger's user calls it. */
    uint32_t type, address;
} GfPoint;

/* The first point of an stb_ds array that such a hit touches, or NULL. Code has a range of one byte. */
const GfPoint *gf_points_find(const GfPoint *points, GfHitKind kind, GfRange range);
/* Has the machine call the hook for the hits of the points, until gf_machine_clear_breakpoints. */
bool gf_points_set(const GfPoint *points, GfMachine *machine, GfBreakHook hook, void *user, GfError *error);
