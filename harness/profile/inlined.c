/* Counting inlined calls. A compiler mixes their instructions with their callers', so the CPU may leave one
   and come back many times. A call is therefore only put aside when it is left, and ends when the same copy
   begins another, or the frame ends. */
#include "profile/tally.h"

static inline void end_call(GfProfiler *profiler, GfInlinedCopy *copy) {
    copy->is_put_aside = false;
    gf_count_call(profiler, copy->function, copy->cycles);
    gf_note_slowest(profiler, &profiler->figures.functions[copy->function].slowest_inlined, copy->cycles,
                    copy->excused);
    profiler->figures.nodes[copy->node].calls++;
}

/* In the calls below, `late` is the work that was charged past the moment of the change, because a frame
   or a section ended in the middle of the block. */
static inline void push(GfProfiler *profiler, GfCall *call, uint32_t position, uint64_t late) {
    GfInlinedCopy *copy = &profiler->copies[position];
    GfOpenCopy *open = arraddnptr(profiler->open_copies, 1);
    open->copy = position;
    open->caller_node = call->inner_node;
    open->is_counted = copy->is_put_aside;
    gf_count_open(profiler, &open->count, copy->function, call->inner_node, call->inner_depth);
    open->count.work_at_entry -= late;
    if (copy->is_put_aside) {
        open->count.work_at_entry -= copy->cycles;
        open->count.excused_at_entry -= copy->excused;
        copy->is_put_aside = false;
    }
    call->copy = position;
    call->inner_node = open->count.node;
    call->inner_depth = open->count.depth;
}

static inline void put_aside(GfProfiler *profiler, uint32_t position, uint32_t node, uint64_t cycles,
                             uint64_t excused) {
    GfInlinedCopy *copy = &profiler->copies[position];
    /* The copy's last call, which a recursion or an interrupt may have made meanwhile. */
    if (copy->is_put_aside)
        end_call(profiler, copy);
    copy->cycles = cycles;
    copy->excused = excused;
    copy->node = node;
    copy->is_put_aside = true;
    if (!copy->is_touched)
        arrput(profiler->touched_copies, position);
    copy->is_touched = true;
}

static inline void pop(GfProfiler *profiler, GfCall *call, uint64_t late) {
    GfOpenCopy *open = &arrlast(profiler->open_copies);
    (void)arrpop(profiler->open_copies);
    const GfInlinedCopy *copy = &profiler->copies[open->copy];
    gf_count_close(profiler, &open->count, copy->function);
    if (open->is_counted) {
        uint64_t cycles = profiler->level.work - open->count.work_at_entry;
        put_aside(profiler, open->copy, open->count.node, cycles - GF_MIN(late, cycles),
                  profiler->level.excused - open->count.excused_at_entry);
    }
    call->copy = copy->caller;
    call->inner_node = open->caller_node;
    call->inner_depth -= open->count.is_shown;
}

static void move(GfProfiler *profiler, GfCall *call, uint32_t target, uint64_t late) {
    const GfInlinedCopy *copies = profiler->copies;
    while (call->copy != target && copies[call->copy].depth >= copies[target].depth)
        pop(profiler, call, late);
    if (call->copy == target)
        return;
    if (call->copy != copies[target].caller)
        move(profiler, call, copies[target].caller, late);
    push(profiler, call, target, late);
}

static inline void begin_call(GfProfiler *profiler, GfCall *call, uint32_t target, uint64_t late) {
    GfInlinedCopy *copy = &profiler->copies[target];
    if (call->copy != copy->caller)
        move(profiler, call, copy->caller, late);
    if (copy->is_put_aside)
        end_call(profiler, copy);
    push(profiler, call, target, late);
    arrlast(profiler->open_copies).is_counted = arrlast(profiler->open_copies).count.is_shown;
}

static inline uint64_t charge_up_to(GfProfiler *profiler, uint64_t time) {
    gf_tally_charge(profiler, time);
    return profiler->charged_until - time;
}

void gf_inlined_move(GfProfiler *profiler, uint32_t copy, uint64_t time) {
    move(profiler, &arrlast(profiler->calls), copy, charge_up_to(profiler, time));
}

static bool is_open(const GfProfiler *profiler, const GfCall *call, uint32_t target) {
    uint32_t copy = call->copy;
    while (profiler->copies[copy].depth > profiler->copies[target].depth)
        copy = profiler->copies[copy].caller;
    return copy == target;
}

/* Not if the run begins inside one of its calls, or holds a frame's end, a stall or a wait. */
static bool can_count_whole_calls(const GfProfiler *profiler, const GfCall *call, const GfWholeCall *calls,
                                  uint64_t since) {
    if (!calls || call->copy != calls[0].copy || gf_is_waiting(&profiler->level))
        return false;
    if (profiler->charged_until > since || profiler->stalled_until > since)
        return false;
    for (ptrdiff_t i = 1; i < arrlen(calls); i++) {
        const GfFunctionState *state = &profiler->states[calls[i].function];
        bool is_recursion = state->open_level == profiler->interrupts + 1;
        /* The order in which a frame first touches its functions settles ties between them. */
        if (is_recursion || !state->is_touched)
            return false;
    }
    return true;
}

/* Gives the same figures as the block's steps do, without opening and closing each call. */
static void count_whole_calls(GfProfiler *profiler, const GfCall *call, GfKnownBlock *block, uint64_t since,
                              uint64_t now) {
    GfWholeCall *calls = block->whole_calls;
    if (block->shared_cycles != now - since)
        gf_whole_calls_share(block, now - since);
    gf_tally_charge(profiler, since + calls[0].self);
    calls[0].node = call->inner_node;
    for (GfWholeCall *whole = calls + 1, *end = calls + arrlen(calls); whole < end; whole++) {
        uint32_t parent = calls[whole->caller].node;
        if (profiler->figures.nodes[whole->node].parent != parent)
            whole->node = gf_child_of(profiler, parent, whole->function);
        if (whole->self)
            gf_add_cycles(profiler, whole->node, whole->self);
        profiler->states[whole->function].frame_total += whole->total;
        put_aside(profiler, whole->copy, whole->node, whole->total, 0);
    }
    profiler->level.work += calls[0].total - calls[0].self;
    profiler->charged_until = since + calls[0].total;
}

void gf_inlined_take_steps(GfProfiler *profiler, GfKnownBlock *block, uint64_t since, uint64_t now) {
    GfCall *call = &arrlast(profiler->calls);
    if (can_count_whole_calls(profiler, call, block->whole_calls, since)) {
        count_whole_calls(profiler, call, block, since, now);
        return;
    }
    uint64_t time = since;
    for (const GfStep *step = block->steps, *end = step + arrlen(block->steps); step < end; step++) {
        /* A function that starts with a loop jumps back to its entry. */
        bool is_turn =
            step->starts_block && profiler->level.has_jumped && is_open(profiler, call, step->copy);
        bool takes_time = step->end.of_least != 0;
        if (step->begins_call && !is_turn)
            begin_call(profiler, call, step->copy, charge_up_to(profiler, time));
        else if (step->copy != call->copy && takes_time)
            move(profiler, call, step->copy, charge_up_to(profiler, time));
        time = since + gf_cycles_up_to(step->end, now - since, block->least_cycles);
    }
}

void gf_inlined_leave_all(GfProfiler *profiler, bool have_ended) {
    GfCall *call = &arrlast(profiler->calls);
    while (call->copy != GF_OWN_CODE) {
        arrlast(profiler->open_copies).is_counted &= have_ended;
        pop(profiler, call, 0);
    }
}

void gf_inlined_end_frame(GfProfiler *profiler) {
    while (arrlen(profiler->touched_copies)) {
        GfInlinedCopy *copy = &profiler->copies[arrpop(profiler->touched_copies)];
        copy->is_touched = false;
        if (copy->is_put_aside)
            end_call(profiler, copy);
    }
}
