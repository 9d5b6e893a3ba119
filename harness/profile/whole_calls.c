/* Most inlined calls are short, and begin and are left within one block. For a block that has only such
   calls, their nesting is worked out once, and their cycles only when the block's own have changed. */
#include "profile/tracker.h"

/* This keeps the searches short. A block with more calls is counted step by step. */
enum { MOST_WHOLE_CALLS = 64 };

static uint32_t find_call(const GfWholeCall *calls, uint32_t copy) {
    for (uint32_t i = 0; i < arrlenu(calls); i++)
        if (calls[i].copy == copy)
            return i;
    return GF_NONE;
}

static bool is_inside_function(const GfWholeCall *calls, uint32_t position, uint32_t function) {
    for (; position; position = calls[position].caller)
        if (calls[position].function == function)
            return true;
    return false;
}

/* Gives its position, or GF_NONE if it needs the steps. */
static uint32_t add_call(const GfProfiler *profiler, GfWholeCall **calls, uint32_t position) {
    const GfInlinedCopy *copy = &profiler->copies[position];
    uint32_t caller = find_call(*calls, copy->caller);
    if (caller == GF_NONE || find_call(*calls, position) != GF_NONE || arrlen(*calls) > MOST_WHOLE_CALLS)
        return GF_NONE;
    if (profiler->states[copy->function].is_idle || is_inside_function(*calls, caller, copy->function))
        return GF_NONE;
    arrput(*calls, ((GfWholeCall){.copy = position, .function = copy->function, .caller = caller}));
    return (uint32_t)arrlen(*calls) - 1;
}

void gf_whole_calls_plan(const GfProfiler *profiler, GfKnownBlock *block) {
    /* Only the steps make slices, and leave out the functions that are not listed. */
    if (profiler->desc.wants_detail || !profiler->shows_all)
        return;
    GfWholeCall *calls = NULL;
    arrput(calls, ((GfWholeCall){.copy = arrlast(block->steps).copy}));
    uint32_t running = 0;
    for (GfStep *step = block->steps; running != GF_NONE && step <= &arrlast(block->steps); step++) {
        if (step->begins_call)
            running = add_call(profiler, &calls, step->copy);
        else if (step->end.of_least)
            running = find_call(calls, step->copy);
        step->whole_call = (uint16_t)running;
    }
    if (running != 0 || arrlen(calls) == 1)
        arrfree(calls);
    block->whole_calls = calls;
}

void gf_whole_calls_share(GfKnownBlock *block, uint64_t cycles) {
    GfWholeCall *calls = block->whole_calls;
    for (ptrdiff_t i = 0; i < arrlen(calls); i++)
        calls[i].self = calls[i].total = 0;
    /* The last step lies outside the calls, and is charged with the code that follows the block. */
    uint32_t start = 0;
    for (const GfStep *step = block->steps; step < &arrlast(block->steps); step++) {
        uint32_t end = (uint32_t)gf_cycles_up_to(step->end, cycles, block->least_cycles);
        calls[step->whole_call].self += end - start;
        start = end;
    }
    for (ptrdiff_t i = arrlen(calls) - 1; i > 0; i--) {
        calls[i].total += calls[i].self;
        calls[calls[i].caller].total += calls[i].total;
    }
    calls[0].total += calls[0].self;
    block->shared_cycles = cycles;
}
