#include "debugger/walker.h"

#include "base/memory.h"
#include "base/text.h"

/* Cycles. Most stops at a breakpoint are followed by few steps, and a long window takes long to record. */
enum { SHORTEST_REACH = 512, LONGEST_REACH = 8192, GROWTH = 4, SAMPLE_GAP = 1024 };

static uint32_t grow_reach(GfWalker *walker) {
    walker->reach = GF_MIN(GF_MAX(walker->reach * GROWTH, SHORTEST_REACH), LONGEST_REACH);
    return walker->reach;
}

static GfMoment earlier_by(GfMoment moment, uint32_t cycles) {
    moment.cycle -= GF_MIN(moment.cycle, cycles);
    return moment;
}

static bool is_interrupted(const GfWalker *walker) {
    return walker->interruption.is_interrupted(walker->interruption.user);
}

const GfStep *gf_walker_step_at(GfWalker *walker, GfMoment moment, GfError *error) {
    GfWindow *window = &walker->window;
    if (!gf_window_covers(window, moment)) {
        uint32_t reach = grow_reach(walker);
        if (!gf_window_record(window, walker->machine, earlier_by(moment, reach / 4), moment.cycle + reach,
                              error))
            return NULL;
    }
    size_t index = gf_window_steps_before(window, moment.cycle);
    if (index < arrlenu(window->steps) && window->steps[index].cycle == moment.cycle)
        return &window->steps[index];
    gf_error(error, "no instruction begins at cycle %s of frame %s", GF_GROUPED(moment.cycle),
             GF_GROUPED(moment.frame));
    return NULL;
}

GfSearchEnd gf_walker_first_from(GfWalker *walker, GfMoment *moment, GfError *error) {
    GfWindow *window = &walker->window;
    GfMoment from = *moment;
    if (from.call == GF_AFTER_FRAME || from.cycle == GF_SLICE_END)
        from = gf_machine_next_slice(walker->machine, from);
    for (;; from = gf_machine_next_slice(walker->machine, from)) {
        bool is_known = gf_window_covers(window, from);
        if (!is_known &&
            !gf_window_record(window, walker->machine, from, from.cycle + grow_reach(walker), error))
            return GF_SEARCH_FAILED;
        size_t index = gf_window_steps_before(window, from.cycle);
        from.cycle = index < arrlenu(window->steps) ? window->steps[index].cycle : window->end;
        if (from.cycle != GF_SLICE_END) {
            *moment = from;
            return GF_SEARCH_FOUND;
        }
        if (window->crashed)
            return GF_SEARCH_EXHAUSTED;
        if (is_interrupted(walker))
            return GF_SEARCH_INTERRUPTED;
    }
}

typedef struct {
    GfMachine *machine;
    uint32_t end, latest;
} Sampler;

static void take_sample(void *user, uint32_t cycle) {
    Sampler *sampler = user;
    if (cycle >= sampler->end)
        return;
    sampler->latest = cycle;
    gf_machine_stop_in_slice(sampler->machine, cycle + SAMPLE_GAP, take_sample, sampler, &(GfError){0});
}

/* Records a window that ends at the moment, where the CPU may have been halted for most of a frame. Sparse
   stops show where it last ran. */
static bool record_after_halt(GfWalker *walker, GfMoment end, GfError *error) {
    Sampler sampler = {.machine = walker->machine, .end = end.cycle};
    if (!gf_machine_seek_slice(walker->machine, end, error))
        return false;
    if (!gf_machine_stop_in_slice(walker->machine, 0, take_sample, &sampler, error))
        return false;
    if (!gf_machine_play_slice(walker->machine, false, error))
        return false;
    GfMoment start = end;
    start.cycle = sampler.latest;
    return gf_window_record(&walker->window, walker->machine, start, end.cycle, error);
}

static bool record_before(GfWalker *walker, GfMoment end, GfError *error) {
    if (end.cycle == GF_SLICE_END)
        return record_after_halt(walker, end, error);
    GfMoment start = earlier_by(end, grow_reach(walker));
    if (!gf_window_record(&walker->window, walker->machine, start, end.cycle, error))
        return false;
    if (arrlen(walker->window.steps) > 0 || start.cycle == 0)
        return true;
    return record_after_halt(walker, end, error);
}

GfSearchEnd gf_walker_last_before(GfWalker *walker, GfMoment *moment, GfError *error) {
    const GfWindow *window = &walker->window;
    for (GfMoment end = *moment;;) {
        if (end.cycle == 0) {
            if (!gf_machine_previous_slice(walker->machine, end, &end))
                return GF_SEARCH_EXHAUSTED;
            if (is_interrupted(walker))
                return GF_SEARCH_INTERRUPTED;
            end.cycle = GF_SLICE_END;
        }
        if (!gf_window_covers(window, earlier_by(end, 1)) && !record_before(walker, end, error))
            return GF_SEARCH_FAILED;
        size_t count = gf_window_steps_before(window, end.cycle);
        if (count > 0) {
            *moment = end;
            moment->cycle = window->steps[count - 1].cycle;
            return GF_SEARCH_FOUND;
        }
        end.cycle = window->start.cycle;
    }
}
