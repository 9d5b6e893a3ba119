/* What is worked out once for each block: which inlined calls it runs through, and when. */
#include "base/sorted.h"
#include "profile/tracker.h"

/* A crashed program can branch anywhere. Past this many, a new block gets no item of its own. */
enum { MOST_BLOCKS = 250000 };

/* From a position in the symbols' list to one in the profiler's. A part counts as the call that holds it. */
static uint32_t prepare_copy(GfProfiler *profiler, uint32_t position) {
    size_t count;
    const GfInlinedCall *calls = gf_symbols_inlined_calls(profiler->desc.symbols, &count);
    while (position != GF_NOT_INLINED && calls[position].is_part)
        position = calls[position].caller;
    if (position == GF_NOT_INLINED)
        return GF_OWN_CODE;
    GfInlinedCopy *copy = &profiler->copies[position + 1];
    if (!copy->depth) {
        copy->caller = prepare_copy(profiler, calls[position].caller);
        copy->depth = profiler->copies[copy->caller].depth + 1;
        copy->function = gf_row_of_source(
            profiler, &gf_symbols_functions(profiler->desc.symbols, &count)[calls[position].function]);
    }
    return position + 1;
}

/* A call comes before those that it holds. */
static int by_address(const void *first, const void *second) {
    const GfEntry *a = first, *b = second;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return (a->inlined_call > b->inlined_call) - (a->inlined_call < b->inlined_call);
}

void gf_known_blocks_start(GfProfiler *profiler) {
    size_t call_count = 0, function_count = 0;
    if (profiler->desc.follows_inlined)
        gf_symbols_inlined_calls(profiler->desc.symbols, &call_count);
    profiler->copies = gf_alloc(call_count + 1, sizeof *profiler->copies);
    const GfSourceFunction *functions =
        call_count ? gf_symbols_functions(profiler->desc.symbols, &function_count) : NULL;
    for (size_t i = 0; i < function_count; i++)
        for (ptrdiff_t k = 0; k < arrlen(functions[i].entries); k++)
            if (functions[i].entries[k].kind == GF_ENTRY_INLINED)
                arrput(profiler->inlined_entries, functions[i].entries[k]);
    if (profiler->inlined_entries)
        qsort(profiler->inlined_entries, arrlenu(profiler->inlined_entries), sizeof(GfEntry), by_address);
}

static void add_step(GfStep **steps, GfStep step) {
    if (*steps && arrlast(*steps).copy == step.copy && !step.begins_call)
        arrlast(*steps).end = step.end;
    else
        arrput(*steps, step);
}

static GfStep *plan_steps(GfProfiler *profiler, const GfTimedInstruction *instructions) {
    const GfEntry *entries = profiler->inlined_entries;
    uint32_t first = instructions[0].address;
    size_t next = first ? GF_COUNT_UP_TO(entries, address, first - 1) : 0;
    GfStep *steps = NULL;
    GfProgress reached = {0};
    for (ptrdiff_t i = 0; i < arrlen(instructions); i++) {
        uint32_t address = instructions[i].address;
        for (; next < arrlenu(entries) && entries[next].address <= address; next++)
            add_step(&steps, (GfStep){prepare_copy(profiler, entries[next].inlined_call), reached,
                                      .begins_call = true, .starts_block = i == 0});
        reached = instructions[i].end;
        uint32_t position = gf_symbols_inlined_range_at(profiler->desc.symbols, address).inlined_call;
        add_step(&steps, (GfStep){prepare_copy(profiler, position), .end = reached});
    }
    return steps;
}

static void plan(GfProfiler *profiler, GfKnownBlock *block) {
    GfBlockTiming timing = gf_time_block(profiler->desc.symbols, block->first, block->end);
    block->least_cycles = timing.least_cycles;
    block->only_tests = timing.only_tests;
    block->holds_poll = timing.holds_poll;
    if (profiler->inlined_entries)
        block->steps = plan_steps(profiler, timing.instructions);
    arrfree(timing.instructions);
    if (arrlen(block->steps) == 1 && !block->steps[0].begins_call) {
        block->copy = block->steps[0].copy;
        arrfree(block->steps);
    }
    if (block->steps)
        gf_whole_calls_plan(profiler, block);
}

GfKnownBlock *gf_look_up_block(GfProfiler *profiler, uint32_t first, uint32_t end) {
    uint64_t key = (uint64_t)first << 32 | end;
    GfKnownBlock *block = hmget(profiler->blocks, key);
    if (!block && hmlen(profiler->blocks) == MOST_BLOCKS)
        return &profiler->spare_block;
    if (!block) {
        block = gf_memdup(&(GfKnownBlock){.first = first, .end = end}, sizeof *block);
        if (end != first)
            plan(profiler, block);
        hmput(profiler->blocks, key, block);
    }
    profiler->block_cache[gf_block_slot(first, end)] = block;
    return block;
}

void gf_known_blocks_free(GfProfiler *profiler) {
    for (ptrdiff_t i = 0; i < hmlen(profiler->blocks); i++) {
        arrfree(profiler->blocks[i].value->steps);
        arrfree(profiler->blocks[i].value->whole_calls);
        free(profiler->blocks[i].value);
    }
    hmfree(profiler->blocks);
    arrfree(profiler->inlined_entries);
    free(profiler->copies);
}
