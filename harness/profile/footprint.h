/* How much of each memory a program takes, and what takes it. The stack and the heap are not counted. */
#pragma once

#include "profile/symbols.h"

typedef struct {
    const char *name;
    uint32_t address, size;
} GfSizeEntry;

/* Lists are stb_ds arrays, the largest first. What is copied to RAM at start-up is in the ROM's lists too. */
typedef struct {
    const char *name; /* "ROM", "IWRAM" */
    bool is_ram;
    uint32_t used;     /* of the ROM: the file less its padding */
    uint32_t capacity; /* of the ROM: the whole file */
    GfSizeEntry *sections, *symbols;
} GfFootprint;

/* An stb_ds array: the ROM, and then each RAM if there are symbols. Names last as long as the table. */
GfFootprint *gf_footprints(const GfSymbols *symbols);
void gf_footprints_free(GfFootprint *memories);
