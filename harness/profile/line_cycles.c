#include "profile/line_cycles.h"

#include <string.h>

#include "base/memory.h"
#include "profile/timing.h"

typedef struct {
    struct LineKey {
        const char *function, *file;
        uint64_t line_or_block;
    } key;
    GfLineCycles value;
} Line;

static void add_cycles(GfSymbols *symbols, Line **lines, const GfBlock *block, uint32_t address,
                       uint64_t cycles) {
    GfSourceFrame *frames = gf_symbols_frames_at(symbols, address);
    GfSourceFrame source = frames ? frames[0] : (GfSourceFrame){0};
    arrfree(frames);
    struct LineKey key = {source.function, source.file, source.file ? (uint64_t)source.line : block->first};
    if (hmgeti(*lines, key) < 0)
        hmput(*lines, key, ((GfLineCycles){source, address, 0}));
    hmgetp(*lines, key)->value.cycles += cycles;
}

static void add_block(GfSymbols *symbols, Line **lines, const GfBlock *block) {
    if (block->end - block->first <= 1) {
        add_cycles(symbols, lines, block, block->first, block->cycles);
        return;
    }
    GfBlockTiming timing = gf_time_block(symbols, block->first, block->end);
    uint64_t shared = 0;
    for (ptrdiff_t i = 0; i < arrlen(timing.instructions); i++) {
        GfTimedInstruction instruction = timing.instructions[i];
        uint64_t so_far = gf_cycles_up_to(instruction.end, block->cycles, block->runs * timing.least_cycles);
        add_cycles(symbols, lines, block, instruction.address, so_far - shared);
        shared = so_far;
    }
    arrfree(timing.instructions);
}

static int by_cycles(const void *first, const void *second) {
    const GfLineCycles *a = first, *b = second;
    if (a->cycles != b->cycles)
        return a->cycles > b->cycles ? -1 : 1;
    return (a->address > b->address) - (a->address < b->address);
}

GfLineCycles *gf_cycles_by_line(GfSymbols *symbols, const GfBlock *blocks, size_t count) {
    Line *lines = NULL;
    for (size_t i = 0; i < count; i++)
        add_block(symbols, &lines, &blocks[i]);
    GfLineCycles *sorted = NULL;
    for (ptrdiff_t i = 0; i < hmlen(lines); i++)
        if (lines[i].value.cycles)
            arrput(sorted, lines[i].value);
    hmfree(lines);
    if (sorted)
        qsort(sorted, arrlenu(sorted), sizeof *sorted, by_cycles);
    return sorted;
}

const GfLineCycles *gf_hottest_line_of(const GfLineCycles *lines, const char *function) {
    const GfLineCycles *hottest = NULL;
    for (ptrdiff_t i = 0; i < arrlen(lines); i++) {
        if (!lines[i].source.file || strcmp(lines[i].source.function, function) != 0)
            continue;
        if (lines[i].cycles > (hottest ? hottest->cycles : 0))
            hottest = &lines[i];
    }
    return hottest;
}
