#include "debugger/points.h"

#include "base/memory.h"

static bool is_for(const GfPoint *point, GfHitKind kind) {
    if (kind == GF_HIT_CODE)
        return point->is_code;
    return kind == GF_HIT_STORE ? point->on_store : point->on_load;
}

const GfPoint *gf_points_find(const GfPoint *points, GfHitKind kind, GfRange range) {
    for (ptrdiff_t i = 0; i < arrlen(points); i++)
        if (is_for(&points[i], kind) && gf_ranges_overlap(points[i].range, range))
            return &points[i];
    return NULL;
}

bool gf_points_set(const GfPoint *points, GfMachine *machine, GfBreakHook hook, void *user, GfError *error) {
    uint32_t *code = NULL;
    GfRange *stores = NULL, *loads = NULL;
    for (ptrdiff_t i = 0; i < arrlen(points); i++) {
        if (points[i].is_code)
            arrput(code, points[i].range.start);
        if (points[i].on_store)
            arrput(stores, points[i].range);
        if (points[i].on_load)
            arrput(loads, points[i].range);
    }
    GfBreakpoints request = {code, arrlenu(code), stores, arrlenu(stores), loads, arrlenu(loads)};
    bool is_set = gf_machine_set_breakpoints(machine, &request, hook, user, error);
    arrfree(code);
    arrfree(stores);
    arrfree(loads);
    return is_set;
}
