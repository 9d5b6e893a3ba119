/* The source lines that cycles went to. */
#pragma once

#include "profile/profiler.h"

/* The texts last as long as the symbols. */
typedef struct {
    GfSourceFrame
        source;       /* the innermost. Without lines `file` is NULL, and without symbols `function` too. */
    uint32_t address; /* of one of its instructions */
    uint64_t cycles;
} GfLineCycles;

/* An stb_ds array to free, the most cycles first. Code with no line has an item for each block. */
GfLineCycles *gf_cycles_by_line(GfSymbols *symbols, const GfBlock *blocks, size_t count);
/* Of those that a function has and whose file is known, or NULL. */
const GfLineCycles *gf_hottest_line_of(const GfLineCycles *lines, const char *function);

static inline bool gf_has_lines(GfSymbols *symbols) {
    size_t count;
    gf_symbols_lines(symbols, &count);
    return count > 0;
}
