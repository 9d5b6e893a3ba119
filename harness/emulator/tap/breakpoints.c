#include "emulator/tap/breakpoints.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

static int compare_addresses(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void set_code(GfTapBreakpoints *set, const uint32_t *code, size_t count) {
    arrfree(set->code);
    memset(set->maybe_code, 0, sizeof set->maybe_code);
    for (size_t i = 0; i < count; i++) {
        arrput(set->code, code[i]);
        set->maybe_code[code[i] / 2 % GF_CODE_FILTER] = true;
    }
    if (count == 0)
        return;
    qsort(set->code, count, sizeof *set->code, compare_addresses);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (set->code[i] != set->code[kept - 1])
            set->code[kept++] = set->code[i];
    arrsetlen(set->code, kept);
}

static bool fold_ranges(const GfRange *ranges, size_t count, GfFoldAddress fold, void *user,
                        GfWatchedRange **folded, GfError *error) {
    for (size_t i = 0; i < count; i++) {
        GfRange range = ranges[i];
        uint32_t first, last;
        bool is_ram = fold(user, range.start, &first) && fold(user, range.end - 1, &last);
        if (!is_ram || last - first != range.end - 1 - range.start)
            return gf_fail_as(error, GF_ERROR_MISTAKE, "cannot watch 0x%X to 0x%X: only RAM can be watched",
                              range.start, range.end - 1);
        arrput(*folded, ((GfWatchedRange){{first, last + 1}, range.start - first}));
    }
    return true;
}

static GfRange bounds_of(const GfWatchedRange *ranges) {
    GfRange bounds = arrlen(ranges) ? ranges[0].range : (GfRange){0};
    for (ptrdiff_t i = 1; i < arrlen(ranges); i++) {
        bounds.start = GF_MIN(bounds.start, ranges[i].range.start);
        bounds.end = GF_MAX(bounds.end, ranges[i].range.end);
    }
    return bounds;
}

bool gf_breakpoints_set(GfTapBreakpoints *set, const GfBreakpoints *request, GfHitHook hook, void *user,
                        GfFoldAddress fold, void *fold_user, GfError *error) {
    GfWatchedRange *stores = NULL, *loads = NULL;
    if (!fold_ranges(request->stores, request->store_count, fold, fold_user, &stores, error) ||
        !fold_ranges(request->loads, request->load_count, fold, fold_user, &loads, error)) {
        arrfree(stores);
        arrfree(loads);
        return false;
    }
    set_code(set, request->code, request->code_count);
    arrfree(set->stores);
    arrfree(set->loads);
    set->stores = stores;
    set->loads = loads;
    set->store_bounds = bounds_of(stores);
    set->load_bounds = bounds_of(loads);
    set->hook = hook;
    set->user = user;
    return true;
}

void gf_breakpoints_free(GfTapBreakpoints *set) {
    arrfree(set->code);
    arrfree(set->stores);
    arrfree(set->loads);
    arrfree(set->pending);
}

bool gf_breakpoints_has_code(const GfTapBreakpoints *set, uint32_t instruction) {
    if (!gf_breakpoints_maybe_code(set, instruction))
        return false;
    return bsearch(&instruction, set->code, arrlenu(set->code), sizeof *set->code, compare_addresses);
}

static const GfWatchedRange *ranges_for(const GfTapBreakpoints *set, GfHitKind kind) {
    return kind == GF_HIT_STORE ? set->stores : set->loads;
}

static bool touches(GfRange range, uint32_t address, uint32_t size) {
    return gf_ranges_overlap(range, (GfRange){address, address + size});
}

bool gf_breakpoints_has_access(const GfTapBreakpoints *set, GfHitKind kind, uint32_t folded, uint32_t size) {
    const GfWatchedRange *ranges = ranges_for(set, kind);
    for (ptrdiff_t i = 0; i < arrlen(ranges); i++)
        if (touches(ranges[i].range, folded, size))
            return true;
    return false;
}

void gf_breakpoints_reach(GfTapBreakpoints *set, uint32_t instruction, uint32_t cycle) {
    if (gf_breakpoints_has_code(set, instruction))
        set->hook(set->user, &(GfHit){.kind = GF_HIT_CODE, .cycle = cycle, .instruction = instruction});
}

/* A push stores downwards, so the access may lie on either side. */
static bool join(GfHit *hit, const GfHit *access) {
    bool has_same_author =
        hit->instruction == access->instruction && hit->cpu == access->cpu && hit->agent == access->agent;
    if (!has_same_author || hit->kind != access->kind || hit->size + access->size > GF_LONGEST_HIT)
        return false;
    if (access->address == hit->address + hit->size) {
        memcpy(hit->old + hit->size, access->old, access->size);
    } else if (access->address + access->size == hit->address) {
        memmove(hit->old + access->size, hit->old, hit->size);
        memcpy(hit->old, access->old, access->size);
        hit->address = access->address;
    } else {
        return false;
    }
    hit->size += access->size;
    return true;
}

void gf_breakpoints_note(GfTapBreakpoints *set, const GfHit *access) {
    if (!gf_breakpoints_has_access(set, access->kind, access->address, access->size))
        return;
    if (arrlen(set->pending) && join(&arrlast(set->pending), access))
        return;
    arrput(set->pending, *access);
}

bool gf_breakpoints_has_pending(const GfTapBreakpoints *set) {
    return arrlen(set->pending) > 0;
}

/* Appends the access once for each mirror in which it touches a range. */
static void unfold(const GfTapBreakpoints *set, const GfHit *access, GfHit **hits) {
    const GfWatchedRange *ranges = ranges_for(set, access->kind);
    ptrdiff_t first = arrlen(*hits);
    for (ptrdiff_t i = 0; i < arrlen(ranges); i++) {
        if (!touches(ranges[i].range, access->address, access->size))
            continue;
        uint32_t address = access->address + ranges[i].mirror;
        bool is_repeat = false;
        for (ptrdiff_t j = first; j < arrlen(*hits); j++)
            is_repeat |= (*hits)[j].address == address;
        if (is_repeat)
            continue;
        arrput(*hits, *access);
        arrlast(*hits).address = address;
    }
}

void gf_breakpoints_report(GfTapBreakpoints *set, uint32_t cycle) {
    /* The hook may replace the ranges, so the hits are all made before it is first called. */
    GfHit *hits = NULL;
    for (ptrdiff_t i = 0; i < arrlen(set->pending); i++)
        unfold(set, &set->pending[i], &hits);
    arrfree(set->pending);
    for (ptrdiff_t i = 0; i < arrlen(hits) && set->hook; i++) {
        hits[i].cycle = cycle;
        set->hook(set->user, &hits[i]);
    }
    arrfree(hits);
}
