/* The steps of counting that calls, inlined calls and sections share. They run for every call. */
#pragma once

#include "profile/tracker.h"

static inline GfFunctionState *gf_tally_touch(GfProfiler *profiler, uint32_t function) {
    GfFunctionState *state = &profiler->states[function];
    if (!state->is_touched) {
        state->is_touched = true;
        arrput(profiler->touched_functions, function);
    }
    return state;
}

static inline uint32_t gf_child_of(GfProfiler *profiler, uint32_t parent, uint32_t function) {
    uint32_t *cached = &profiler->child_cache[gf_slot(parent * 1021 + function, GF_CHILD_SLOTS)];
    const GfNode *node = &profiler->figures.nodes[*cached];
    if (node->parent != parent || node->function != function)
        *cached = gf_find_child(profiler, parent, function);
    return *cached;
}

static inline void gf_add_cycles(GfProfiler *profiler, uint32_t node, uint32_t cycles) {
    if (!profiler->node_cycles[node])
        arrput(profiler->touched_nodes, node);
    profiler->node_cycles[node] += cycles;
}

/* Gives the cycles up to `now` to the innermost call. */
static inline void gf_tally_charge(GfProfiler *profiler, uint64_t now) {
    if (now <= profiler->charged_until)
        return;
    if (profiler->stalled_until > profiler->charged_until || gf_is_waiting(&profiler->level))
        gf_charge_stall_and_wait(profiler, now);
    uint32_t cycles = (uint32_t)(now - profiler->charged_until);
    if (!cycles)
        return;
    gf_add_cycles(profiler, arrlast(profiler->calls).inner_node, cycles);
    profiler->level.work += cycles;
    profiler->charged_until = now;
}

static inline void gf_add_to_total(GfProfiler *profiler, uint32_t function, uint64_t *settled,
                                   uint64_t work) {
    gf_tally_touch(profiler, function)->frame_total += work - *settled;
    *settled = work;
}

/* Starts to count for a function, or for GF_NONE, below a node. */
static inline void gf_count_open(GfProfiler *profiler, GfCount *count, uint32_t function, uint32_t node,
                                 uint32_t depth) {
    GfFunctionState *state = function == GF_NONE ? NULL : &profiler->states[function];
    count->entered = profiler->charged_until;
    count->work_at_entry = count->work_settled = profiler->level.work;
    count->excused_at_entry = profiler->level.excused;
    count->is_shown = state && (profiler->shows_all || profiler->figures.functions[function].is_listed);
    count->is_idle = state && state->is_idle;
    profiler->level.idle_calls += count->is_idle;
    count->is_outermost = count->is_shown && state->open_level != profiler->interrupts + 1;
    if (count->is_outermost) {
        count->outer_level = state->open_level;
        count->outer_node = state->open_node;
        state->open_level = profiler->interrupts + 1;
        state->open_node = gf_child_of(profiler, node, function);
    }
    count->node = count->is_shown ? state->open_node : node;
    count->depth = depth + count->is_shown;
}

/* Brings its function's total and the frame's slices up to date. */
static inline void gf_count_settle(GfProfiler *profiler, GfCount *count, uint32_t function, uint64_t work) {
    if (count->is_outermost)
        gf_add_to_total(profiler, function, &count->work_settled, work);
    if (count->is_shown && profiler->desc.wants_detail)
        gf_add_slice(profiler, &profiler->detail.slices, function, count->depth - 1, count->entered);
}

static inline void gf_count_close(GfProfiler *profiler, GfCount *count, uint32_t function) {
    profiler->level.idle_calls -= count->is_idle;
    gf_count_settle(profiler, count, function, profiler->level.work);
    if (count->is_outermost) {
        profiler->states[function].open_level = count->outer_level;
        profiler->states[function].open_node = count->outer_node;
    }
}

static inline void gf_count_call(GfProfiler *profiler, uint32_t row, uint64_t cycles) {
    GfFunction *function = &profiler->figures.functions[row];
    if (!function->calls || cycles < function->min)
        function->min = cycles;
    if (!function->calls || cycles > function->slowest_call.cycles) {
        function->slowest_call.cycles = cycles;
        gf_tally_touch(profiler, row)->has_new_peak = true;
    }
    function->calls++;
    function->calls_total += cycles;
}

static inline void gf_note_slowest(const GfProfiler *profiler, GfSlowest *slowest, uint64_t cycles,
                                   uint64_t excused) {
    if (cycles > slowest->cycles || !slowest->is_known) {
        slowest->is_known = true;
        slowest->cycles = cycles;
        slowest->frame = profiler->frame.frame;
    }
    if (cycles > excused + slowest->unexcused)
        slowest->unexcused = cycles - excused;
}
