#include "profile/ticks/gap.h"

#include "base/memory.h"

/* Bytes: a call with its arguments, and a loop that does nothing but poll. */
enum { LONGEST_CALL = 16, LONGEST_POLL = 24 };

static void reach_level(GfGap *gap, uint32_t address) {
    gap->level = gap->code.level;
    gap->entry = address;
    gap->calls = gap->run_count = 0;
    gap->has_jumped_back = false;
}

void gf_gap_begin(GfGap *gap, uint32_t wait, uint32_t wait_sp, uint32_t address) {
    gf_main_code_free(&gap->code);
    gap->wait = wait;
    gap->wait_sp = wait_sp;
    gap->run_first = address;
    reach_level(gap, address);
}

static void add_run(GfGap *gap, uint32_t end) {
    if (gap->run_count < GF_MOST_GAP_RUNS)
        gap->runs[gap->run_count++] = (GfRange){gap->run_first, end};
}

void gf_gap_follow(GfGap *gap, const GfEvent *event) {
    if (gap->code.level == gap->level) {
        add_run(gap, gf_run_end(event));
        gap->has_jumped_back |= event->kind == GF_EVENT_JUMP && event->to <= event->from;
        if (event->kind == GF_EVENT_CALL) {
            gap->calls++;
            gap->exit = event->from;
        }
    }
    gf_main_code_follow(&gap->code, event);
    gap->run_first = event->to;
    if (gap->code.level < gap->level)
        reach_level(gap, event->to);
}

typedef struct {
    bool is_unread, has_condition, loads;
    int stores;
} Effects;

/* The branch of a wait's own loop is no way out of the loop around it. */
static bool closes_poll(const GfRunStep *step, uint32_t tests_from) {
    const GfInstruction *branch = &step->instruction;
    return branch->only_tests && branch->has_target && branch->target >= tests_from &&
           step->address - branch->target < LONGEST_POLL;
}

static void add_effects(const GfSymbols *symbols, GfRange run, bool calls_wait, Effects *effects) {
    if (run.start == run.end)
        return;
    GfRunStep *steps = gf_symbols_read_run(symbols, run.start, run.end, NULL);
    effects->is_unread |= !steps;
    uint32_t tests_from = 0;
    for (const GfRunStep *step = steps; step < steps + arrlen(steps); step++) {
        const GfInstruction *instruction = &step->instruction;
        effects->has_condition |=
            instruction->is_conditional && (calls_wait || !closes_poll(step, tests_from));
        effects->loads |= instruction->loads;
        effects->stores += instruction->stores;
        if (!instruction->only_tests || instruction->flow == GF_CALLS)
            tests_from = step->address + 1;
    }
    arrfree(steps);
}

static Effects read_effects(const GfGap *gap, const GfSymbols *symbols, bool calls_wait) {
    Effects effects = {0};
    for (int i = 0; i < gap->run_count; i++)
        add_effects(symbols, gap->runs[i], calls_wait, &effects);
    return effects;
}

static GfGapKind judge_turn(const GfGap *gap, Effects effects, bool calls_wait, bool is_same_wait) {
    if (gap->calls > calls_wait || gap->run_count == GF_MOST_GAP_RUNS)
        return GF_GAP_WORKS;
    if (effects.is_unread)
        return GF_GAP_POLLS;
    /* A wait that stands in the loop itself may clear the flag that it polled. */
    int stores_of_wait = !calls_wait && effects.has_condition;
    if (effects.stores > stores_of_wait)
        return GF_GAP_WORKS;
    /* Without a condition it may also be a jump to a last wait that the compiler has shared between paths. */
    if (!effects.has_condition)
        return is_same_wait ? GF_GAP_ENDLESS : GF_GAP_POLLS;
    return effects.loads ? GF_GAP_POLLS : GF_GAP_COUNTS;
}

GfGapKind gf_gap_end(GfGap *gap, const GfSymbols *symbols, uint32_t wait, uint32_t sp, double share) {
    bool calls_wait = gap->code.level > gap->level;
    if (!calls_wait) {
        add_run(gap, wait);
        gap->exit = wait;
    }
    bool is_turn = gap->has_jumped_back || gap->exit <= gap->entry;
    bool is_second_call = calls_wait && gap->calls == 1 && !is_turn && wait == gap->wait &&
                          sp == gap->wait_sp && gap->exit - gap->entry <= LONGEST_CALL;
    if (share > (is_second_call ? GF_LONGEST_GAP : GF_SHORT_GAP))
        return GF_GAP_WORKS;
    Effects effects = read_effects(gap, symbols, calls_wait);
    /* A compiler may unroll a short loop, and its turns then follow one another with no jump. */
    if (!is_turn)
        return calls_wait && effects.stores ? GF_GAP_WORKS : GF_GAP_GOES_ON;
    /* A tail call of the function that waits looks like a jump back to the wait, but from its caller. */
    bool is_same_wait = calls_wait ? gap->exit == gap->entry : wait == gap->wait && gap->level == 0;
    return judge_turn(gap, effects, calls_wait, is_same_wait);
}

void gf_gap_free(GfGap *gap) {
    gf_main_code_free(&gap->code);
}
