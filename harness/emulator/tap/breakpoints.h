/* The bookkeeping of an emulator's `breakpoints`. The tap finds the instructions and the accesses in its own
   way, and offers them here. Offering more than was asked for does no harm. */
#pragma once

#include "emulator/emulator.h"

enum { GF_CODE_FILTER = 4096 };

typedef struct {
    GfRange range;   /* folded */
    uint32_t mirror; /* added to a folded address, it gives the address as it was asked for */
} GfWatchedRange;

/* Gives the one address by which a tap knows a byte of RAM, from that of any mirror. False if it is no RAM
   that the tap can watch. */
typedef bool (*GfFoldAddress)(void *user, uint32_t address, uint32_t *folded);

/* Zeroed, nothing is set. A tap may read the lists, which are stb_ds arrays, to place its traps. */
typedef struct {
    GfHitHook hook;
    void *user;
    uint32_t *code; /* in order, with no repeats */
    GfWatchedRange *stores, *loads;
    GfRange store_bounds, load_bounds; /* folded; each holds all the ranges of its list */
    bool maybe_code[GF_CODE_FILTER];
    GfHit *pending; /* accesses that have been noted and not yet reported, at folded addresses */
} GfTapBreakpoints;

/* Replaces what was set. If a range is not all RAM, it fails and changes nothing. */
bool gf_breakpoints_set(GfTapBreakpoints *set, const GfBreakpoints *request, GfHitHook hook, void *user,
                        GfFoldAddress fold, void *fold_user, GfError *error);
void gf_breakpoints_free(GfTapBreakpoints *set);

/* Quick tests for a tap's hot paths: false for nearly everything that was not asked for. */
static inline bool gf_breakpoints_maybe_code(const GfTapBreakpoints *set, uint32_t instruction) {
    return set->maybe_code[instruction / 2 % GF_CODE_FILTER];
}

static inline bool gf_breakpoints_maybe_access(const GfTapBreakpoints *set, GfHitKind kind, uint32_t folded,
                                               uint32_t size) {
    GfRange bounds = kind == GF_HIT_STORE ? set->store_bounds : set->load_bounds;
    return folded < bounds.end && folded + size > bounds.start;
}

/* The exact tests. */
bool gf_breakpoints_has_code(const GfTapBreakpoints *set, uint32_t instruction);
bool gf_breakpoints_has_access(const GfTapBreakpoints *set, GfHitKind kind, uint32_t folded, uint32_t size);

/* An instruction is about to begin. If it is a breakpoint, this calls the hook. Offer none twice. */
void gf_breakpoints_reach(GfTapBreakpoints *set, uint32_t instruction, uint32_t cycle);

/* Notes an access at a folded address, if it touches a range. Its `cycle` is not read. It becomes part of the
   last one noted if it adjoins that and has the same author, as the halves of a 68000's long do. */
void gf_breakpoints_note(GfTapBreakpoints *set, const GfHit *access);
/* Calls the hook for the accesses that have been noted. Call it once the instruction's stores are all in
   memory, and before the next instruction is offered to a stop or to gf_breakpoints_reach. */
void gf_breakpoints_report(GfTapBreakpoints *set, uint32_t cycle);
bool gf_breakpoints_has_pending(const GfTapBreakpoints *set);
