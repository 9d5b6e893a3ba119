/* Making and freeing a profiler, and the loop that every event goes through. */
#include <string.h>

#include "profile/tally.h"

enum {
    LARGEST_STACK = 32768, /* a stack pointer further down than this belongs to another stack */
    /* A game that comes to a wait sooner may take another way into it, or one more turn to be recognised. */
    CYCLES_AROUND_WAIT = 128
};

static const char *const first_rows[GF_FIRST_FUNCTION] = {"(other code)", "(interrupts)", "(waiting)",
                                                          "(stalls)"};

static void list_row(GfProfiler *profiler, uint32_t row, bool is_idle) {
    if (row == GF_NONE)
        return;
    profiler->figures.functions[row].is_listed = true;
    profiler->states[row].is_idle |= is_idle;
}

static void list_functions(GfProfiler *profiler, const uint32_t *entries, size_t count,
                           const GfSourceFunction **inlined, bool are_idle) {
    for (size_t i = 0; i < count; i++)
        list_row(profiler, gf_called_function(profiler, gf_address_info(profiler, entries[i])), are_idle);
    for (ptrdiff_t i = 0; i < arrlen(inlined); i++)
        list_row(profiler, gf_row_of_source(profiler, inlined[i]), are_idle);
    /* What is known of a label depends on whether it is listed. */
    if (count)
        memset(profiler->address_cache, 0, sizeof profiler->address_cache);
}

static int64_t excess_of(const void *profiler) {
    return gf_profiler_excess(profiler);
}

static GfTickFinder *new_tick_finder(GfProfiler *profiler) {
    const GfProfilerDesc *desc = &profiler->desc;
    return gf_tick_finder_new(
        &(GfTickFinderDesc){.symbols = desc->symbols,
                            .first_frame = desc->first_frame,
                            .frame_cycles = desc->frame_cycles,
                            .entries = desc->tick_entries,
                            .finds_skipped_waits = desc->request.wants & GF_TRACE_FLOW &&
                                                   !desc->request.idle_count && !desc->idle_inlined,
                            .ticks = &profiler->figures.ticks,
                            .excess = excess_of,
                            .user = profiler});
}

GfProfiler *gf_profiler_new(const GfProfilerDesc *desc) {
    GfProfiler *profiler = gf_alloc(1, sizeof *profiler);
    const GfTraceRequest *request = &desc->request;
    profiler->desc = *desc;
    profiler->shows_all = request->wants & GF_TRACE_FLOW && !request->function_count && !desc->listed_inlined;
    profiler->frame.frame = desc->first_frame;
    for (int row = 0; row < GF_FIRST_FUNCTION; row++)
        gf_row_named(profiler, first_rows[row], 0, false);
    for (uint32_t root = 0; root < GF_ROOT_NODES; root++)
        gf_tally_add_node(profiler, GF_NONE, root);
    list_functions(profiler, request->functions, request->function_count, desc->listed_inlined, false);
    list_functions(profiler, request->idle, request->idle_count, desc->idle_inlined, true);
    gf_known_blocks_start(profiler);
    profiler->tick_finder = new_tick_finder(profiler);
    profiler->follows_blocks = profiler->inlined_entries || desc->counts_blocks || desc->excuses_polls;
    return profiler;
}

static void free_figures(GfFigures *figures) {
    for (ptrdiff_t i = 0; i < arrlen(figures->functions); i++) {
        free(figures->functions[i].name);
        gf_peak_release(&figures->functions[i].slowest_call);
        gf_peak_release(&figures->functions[i].busiest_frame);
    }
    gf_peak_release(&figures->slowest_frame);
    gf_peak_release(&figures->first_lag);
    gf_peak_release(&figures->console_slowest_frame);
    gf_peak_release(&figures->first_console_lag);
    arrfree(figures->frames);
    arrfree(figures->ticks);
    arrfree(figures->functions);
    arrfree(figures->nodes);
    arrfree(figures->commands);
}

void gf_profiler_free(GfProfiler *profiler) {
    if (!profiler)
        return;
    gf_bus_free(profiler);
    free_figures(&profiler->figures);
    gf_tick_finder_free(profiler->tick_finder);
    gf_flow_forget_tasks(profiler);
    arrfree(profiler->detail.slices);
    arrfree(profiler->detail.sections);
    arrfree(profiler->detail.blocks);
    gf_known_blocks_free(profiler);
    arrfree(profiler->touched_blocks);
    arrfree(profiler->touched_copies);
    arrfree(profiler->open_copies);
    arrfree(profiler->calls);
    arrfree(profiler->sections);
    arrfree(profiler->states);
    arrfree(profiler->node_cycles);
    arrfree(profiler->touched_nodes);
    arrfree(profiler->touched_functions);
    arrfree(profiler->engine_work);
    shfree(profiler->by_name);
    shfree(profiler->sections_by_name);
    hmfree(profiler->children);
    free(profiler);
}

/* A tap starts again whenever its listeners change. If its clock goes on, so do the calls in progress. */
static void start(GfProfiler *profiler, const GfEvent *event) {
    gf_excess_start(profiler, event);
    gf_frames_cut_command(profiler);
    uint64_t gap = event->time + profiler->shift - profiler->charged_until;
    if (profiler->is_started && gap < (uint64_t)profiler->desc.frame_cycles) {
        gf_tally_charge(profiler, profiler->charged_until + gap);
        profiler->level.is_waiting = false;
        profiler->block_first = event->to;
        profiler->block_since = profiler->counted_until = profiler->charged_until;
        return;
    }
    profiler->is_started = true;
    profiler->shift = profiler->charged_until - event->time;
    profiler->stalled_until = 0;
    profiler->block_first = event->to;
    profiler->block_since = profiler->counted_until = profiler->charged_until;
    arrfree(profiler->sections);
    gf_tick_finder_restart(profiler->tick_finder);
    gf_flow_forget_tasks(profiler);
    gf_flow_start(profiler, event->to, event->sp, profiler->charged_until);
}

static void note_stack(GfProfiler *profiler, uint32_t sp) {
    if (sp > profiler->highest_sp) {
        if (profiler->interrupts)
            return; /* the GBA's handlers have a stack of their own */
        if (sp - profiler->highest_sp > LARGEST_STACK)
            profiler->lowest_sp = GF_NONE;
        profiler->highest_sp = sp;
    }
    if (sp < profiler->lowest_sp && profiler->highest_sp - sp <= LARGEST_STACK) {
        profiler->lowest_sp = sp;
        profiler->lowest_node = arrlast(profiler->calls).inner_node;
        profiler->lowest_frame = profiler->frame.frame;
    }
    GfFigures *figures = &profiler->figures;
    if (profiler->highest_sp - profiler->lowest_sp > figures->stack_bytes) {
        figures->stack_bytes = profiler->highest_sp - profiler->lowest_sp;
        figures->stack_node = profiler->lowest_node;
        figures->stack_frame = profiler->lowest_frame;
    }
}

static void find_ticks(GfProfiler *profiler, const GfEvent *events, size_t count) {
    if (profiler->desc.cpu != GF_MAIN_CPU)
        return;
    const GfLevel *main_level = profiler->interrupts ? &profiler->outer_levels[0] : &profiler->level;
    GfTickClock clock = {profiler->shift, profiler->waited, main_level->idle_calls > 0};
    gf_tick_finder_take(profiler->tick_finder, events, count, &clock);
}

static void take_event(GfProfiler *profiler, const GfEvent *event) {
    uint64_t now = event->time + profiler->shift;
    if (profiler->follows_blocks)
        gf_blocks_take_event(profiler, event, now);
    gf_excess_take_event(profiler, event);
    switch (event->kind) {
    case GF_EVENT_JUMP:
    case GF_EVENT_RETURN:
        gf_flow_leave(profiler, event, now);
        break;
    case GF_EVENT_CALL:
        gf_flow_call(profiler, event, now);
        break;
    case GF_EVENT_INTERRUPT:
        gf_flow_interrupt(profiler, event, now);
        break;
    case GF_EVENT_RESUME:
        gf_flow_resume(profiler, event, now);
        break;
    case GF_EVENT_WAIT:
    case GF_EVENT_WAKE:
        gf_tally_charge(profiler, now);
        profiler->level.is_waiting = event->kind == GF_EVENT_WAIT;
        profiler->level.excused += profiler->level.is_waiting ? CYCLES_AROUND_WAIT : 0;
        break;
    case GF_EVENT_STALL:
        gf_tally_charge(profiler, now);
        profiler->stalled_until = GF_MAX(profiler->stalled_until, now + event->cycles);
        break;
    case GF_EVENT_VIDEO:
        gf_frames_video(profiler, event->video, now);
        break;
    case GF_EVENT_DMA_SET_UP:
    case GF_EVENT_DMA:
    case GF_EVENT_Z80_HELD:
    case GF_EVENT_Z80_FREED:
        if (profiler->desc.request.wants & GF_TRACE_BUS)
            gf_bus_take_event(profiler, event, now);
        break;
    case GF_EVENT_FRAME:
        gf_tally_charge(profiler, now);
        gf_bus_end_frame(profiler);
        gf_blocks_end_frame(profiler);
        find_ticks(profiler, event, 1);
        gf_frames_end(profiler);
        return;
    case GF_EVENT_SECTION_BEGIN:
    case GF_EVENT_SECTION_END:
        gf_tally_charge(profiler, now);
        gf_tally_section(profiler, event);
        break;
    default:
        break;
    }
    if (gf_event_is_branch(event->kind) &&
        (event->sp < profiler->lowest_sp || event->sp > profiler->highest_sp))
        note_stack(profiler, event->sp);
    find_ticks(profiler, event, 1);
}

/* No cycles are charged until a call changes. */
static const GfEvent *take_local_jumps(GfProfiler *profiler, const GfEvent *event, const GfEvent *end) {
    if (profiler->follows_blocks)
        return gf_blocks_take_local_jumps(profiler, event, end);
    GfLocalJumps local = gf_local_jumps(profiler);
    while (event < end && gf_is_local_jump(&local, event))
        event++;
    return event;
}

void gf_profiler_feed(void *user, const GfEvent *events, size_t count) {
    GfProfiler *profiler = user;
    for (const GfEvent *event = events, *end = events + count; event < end; event++) {
        if (profiler->is_started && event->kind == GF_EVENT_JUMP) {
            const GfEvent *first = event;
            event = take_local_jumps(profiler, event, end);
            find_ticks(profiler, first, (size_t)(event - first));
        }
        if (event == end)
            break;
        if (event->cpu != profiler->desc.cpu)
            continue;
        if (event->kind == GF_EVENT_START) {
            start(profiler, event);
            find_ticks(profiler, event, 1);
        } else if (profiler->is_started) {
            take_event(profiler, event);
        }
    }
}

void gf_profiler_finish(GfProfiler *profiler) {
    gf_frames_cut_command(profiler);
}

const GfFigures *gf_profiler_figures(const GfProfiler *profiler) {
    return &profiler->figures;
}

GfTickPace gf_profiler_tick_pace(const GfProfiler *profiler) {
    return gf_tick_finder_pace(profiler->tick_finder);
}
