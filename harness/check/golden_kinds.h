/* The kinds of golden. Storing, pending, review, accept and --prune all work from this table, so a new kind
   needs only a row here, and a check that opens and settles its goldens. */
#pragma once

#include <stdbool.h>

typedef enum { GF_GOLDEN_PICTURE, GF_GOLDEN_CYCLES, GF_GOLDEN_SOUND, GF_GOLDEN_KIND_COUNT } GfGoldenKind;

typedef struct {
    const char *name;      /* a check's "kind" in results.json */
    const char *extension; /* of its files; no two kinds share one */
    bool is_per_emulator;  /* each emulator has its own; else one holds on all, and only PAL has its own */
    /* Two PNGs are the same if their pixels are, two texts if their lines are, and other files if their
       bytes are. */
    bool is_png, is_text;
} GfGoldenKindInfo;

static const GfGoldenKindInfo gf_golden_kinds[GF_GOLDEN_KIND_COUNT] = {
    [GF_GOLDEN_PICTURE] = {"golden", ".png", .is_png = true},
    [GF_GOLDEN_CYCLES] = {"cycles", ".txt", .is_per_emulator = true, .is_text = true},
    [GF_GOLDEN_SOUND] = {"sound", ".sound", .is_text = true},
};
