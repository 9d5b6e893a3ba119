/* The end of a frame: its load, the records that it set, and what the video hardware did in it. */
#include "profile/tally.h"

/* An interrupt that has run for less than this part of a frame has only broken into the wait. */
enum { SHORT_INTERRUPT_DIVISOR = 10 };

/* The frame that holds a time, or NULL if it is not kept. Video events come at most a few frames late. */
static GfFrameLoad *frame_at(GfProfiler *profiler, uint64_t time) {
    if (time >= profiler->frame.start)
        return &profiler->frame;
    for (ptrdiff_t i = arrlen(profiler->figures.frames) - 1; i >= 0; i--)
        if (time >= profiler->figures.frames[i].start)
            return &profiler->figures.frames[i];
    return NULL;
}

void gf_frames_video(GfProfiler *profiler, const GfVideoEvent *video, uint64_t start) {
    if (video->kind == GF_VIDEO_COMMAND_BEGUN) {
        profiler->running_command = *video;
        profiler->command_start = start;
        return;
    }
    if (video->kind == GF_VIDEO_COMMAND)
        profiler->running_command.name = NULL;
    uint64_t end = video->end + profiler->shift;
    bool began_before = (int64_t)start < 0;
    GfFrameLoad *frame = began_before ? NULL : frame_at(profiler, start);
    /* A bitmap page may be hidden, so a transfer into one need not wait for the blank. */
    if (frame && video->kind == GF_VIDEO_TRANSFER && video->page < 0)
        frame->transfer_end = GF_MAX(frame->transfer_end, (uint32_t)(end - frame->start));
    if (video->kind != GF_VIDEO_COMMAND || (int64_t)end < 0)
        return;
    arrput(profiler->engine_work, ((GfStretch){began_before ? 0 : start, end}));
    if (!frame || !profiler->desc.keeps_history)
        return;
    GfEngineCommand command = {
        .frame = frame->frame,
        .start = (uint32_t)(start - frame->start),
        .cycles = (uint32_t)(end - start),
        .page = video->page,
        .x = video->area.x,
        .y = video->area.y,
        .width = video->area.width,
        .height = video->area.height,
        .source_x = video->source_x,
        .source_y = video->source_y,
        .name = video->name,
        .operation = video->operation,
    };
    arrput(profiler->figures.commands, command);
}

/* Gives each frame its part of the commands, and keeps the parts that lie in frames to come. */
static void share_engine_work(GfProfiler *profiler) {
    uint64_t now = profiler->charged_until;
    size_t kept = 0;
    for (ptrdiff_t i = 0; i < arrlen(profiler->engine_work); i++) {
        GfStretch work = profiler->engine_work[i];
        for (uint64_t end = GF_MIN(work.end, now); end > work.start;) {
            GfFrameLoad *frame = frame_at(profiler, end - 1);
            if (!frame)
                break;
            uint64_t start = GF_MAX(work.start, frame->start);
            frame->engine += (uint32_t)(end - start);
            end = start;
        }
        if (work.end > now)
            profiler->engine_work[kept++] = (GfStretch){GF_MAX(work.start, now), work.end};
    }
    arrsetlen(profiler->engine_work, kept);
}

void gf_frames_cut_command(GfProfiler *profiler) {
    GfVideoEvent command = profiler->running_command;
    uint64_t end = profiler->frame.start;
    profiler->running_command.name = NULL;
    if (!command.name || (int64_t)(end - profiler->command_start) <= 0)
        return;
    command.kind = GF_VIDEO_COMMAND;
    command.end = end - profiler->shift;
    ptrdiff_t listed = arrlen(profiler->figures.commands);
    gf_frames_video(profiler, &command, profiler->command_start);
    if (arrlen(profiler->figures.commands) > listed)
        arrlast(profiler->figures.commands).unfinished = true;
    share_engine_work(profiler);
}

static bool lags(const GfProfiler *profiler) {
    uint64_t longest = (uint64_t)profiler->desc.frame_cycles / SHORT_INTERRUPT_DIVISOR;
    const GfLevel *level = &profiler->level;
    for (uint32_t i = profiler->interrupts; i > 0 && !gf_is_waiting(level); i--) {
        if (profiler->charged_until - level->since > longest)
            return true;
        level = &profiler->outer_levels[i - 1];
    }
    return !gf_is_waiting(level);
}

void gf_peak_release(GfPeak *peak) {
    if (!peak->breakdown)
        return;
    if (--peak->breakdown->users == 0)
        free(peak->breakdown);
    peak->breakdown = NULL;
}

/* All of a frame's records share one breakdown, which the first of them makes. */
static void set_peak(GfProfiler *profiler, GfPeak *peak, uint64_t cycles, GfBreakdown **shared) {
    if (!*shared) {
        size_t count = arrlenu(profiler->touched_nodes);
        *shared = gf_alloc(1, sizeof(GfBreakdown) + count * sizeof(GfShare));
        (*shared)->count = count;
        for (size_t i = 0; i < count; i++) {
            uint32_t node = profiler->touched_nodes[i];
            (*shared)->nodes[i] = (GfShare){node, profiler->node_cycles[node]};
        }
    }
    (*shared)->users++;
    gf_peak_release(peak);
    *peak = (GfPeak){cycles, profiler->frame.frame, *shared};
}

static void rank(GfShare top[GF_TOP_FUNCTIONS], GfShare share) {
    for (int i = 0; i < GF_TOP_FUNCTIONS; i++) {
        if (share.cycles > top[i].cycles) {
            GfShare lower = top[i];
            top[i] = share;
            share = lower;
        }
    }
}

static void total_function(GfProfiler *profiler, uint32_t row, GfBreakdown **breakdown) {
    GfFunction *function = &profiler->figures.functions[row];
    GfFunctionState *state = &profiler->states[row];
    uint64_t total = row < GF_FIRST_FUNCTION ? state->frame_self : state->frame_total;
    function->self += state->frame_self;
    function->total += total;
    function->frames += total > 0;
    if (state->has_new_peak)
        set_peak(profiler, &function->slowest_call, function->slowest_call.cycles, breakdown);
    if (total > function->busiest_frame.cycles)
        set_peak(profiler, &function->busiest_frame, total, breakdown);
    if (row != GF_ROW_WAITING)
        rank(profiler->frame.top, (GfShare){row, state->frame_blamed});
    state->frame_self = state->frame_blamed = 0;
    state->frame_total = 0;
    state->is_touched = state->has_new_peak = false;
}

static void note_slow_frame(GfProfiler *profiler, GfPeak *slowest, uint32_t busy, GfBreakdown **breakdown) {
    if (!slowest->breakdown || busy > slowest->cycles)
        set_peak(profiler, slowest, busy, breakdown);
}

static void note_records(GfProfiler *profiler, GfBreakdown **breakdown) {
    GfFigures *figures = &profiler->figures;
    const GfFrameLoad *frame = &profiler->frame;
    note_slow_frame(profiler, &figures->slowest_frame, frame->busy, breakdown);
    note_slow_frame(profiler, &figures->console_slowest_frame, frame->console_busy, breakdown);
    figures->lag_frames += frame->lag;
    if (frame->lag && figures->lag_frames == 1)
        set_peak(profiler, &figures->first_lag, frame->busy, breakdown);
    figures->console_lag_frames += gf_lags_on_console(frame);
    if (gf_lags_on_console(frame) && figures->console_lag_frames == 1)
        set_peak(profiler, &figures->first_console_lag, frame->console_busy, breakdown);
}

static void total_frame(GfProfiler *profiler) {
    GfFigures *figures = &profiler->figures;
    GfFrameLoad *frame = &profiler->frame;
    for (ptrdiff_t i = 0; i < arrlen(profiler->touched_nodes); i++) {
        uint32_t node = profiler->touched_nodes[i], cycles = profiler->node_cycles[node];
        figures->nodes[node].self += cycles;
        gf_tally_touch(profiler, figures->nodes[node].function)->frame_self += cycles;
        gf_tally_touch(profiler, figures->nodes[figures->nodes[node].blamed].function)->frame_blamed +=
            cycles;
    }
    frame->cycles = (uint32_t)(profiler->charged_until - frame->start);
    frame->busy = frame->cycles - profiler->states[GF_ROW_WAITING].frame_self;
    frame->console_busy = gf_console_busy(profiler, frame->busy, profiler->excess.before_frame);
    profiler->excess.before_frame = gf_profiler_excess(profiler);
    frame->lag = lags(profiler);
    uint64_t main_work = profiler->interrupts ? profiler->outer_levels[0].work : profiler->level.work;
    frame->has_woken = profiler->has_waited && main_work != profiler->main_work;
    profiler->main_work = main_work;

    GfBreakdown *breakdown = NULL;
    note_records(profiler, &breakdown);
    while (arrlen(profiler->touched_functions))
        total_function(profiler, arrpop(profiler->touched_functions), &breakdown);
    while (arrlen(profiler->touched_nodes))
        profiler->node_cycles[arrpop(profiler->touched_nodes)] = 0;
}

void gf_frames_end(GfProfiler *profiler) {
    gf_tally_settle(profiler);
    total_frame(profiler);
    share_engine_work(profiler);
    GfFigures *figures = &profiler->figures;
    if (!profiler->desc.keeps_history && arrlen(figures->frames))
        (void)arrpop(figures->frames);
    arrput(figures->frames, profiler->frame);
    profiler->frame = (GfFrameLoad){.frame = profiler->frame.frame + 1, .start = profiler->charged_until};
    if (profiler->desc.on_frame)
        profiler->desc.on_frame(profiler->desc.user, &arrlast(figures->frames), &profiler->detail);
    arrfree(profiler->detail.slices);
    arrfree(profiler->detail.sections);
    arrfree(profiler->detail.blocks);
}

size_t gf_first_command(const GfFigures *figures, int frame) {
    size_t low = 0, high = arrlenu(figures->commands);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (figures->commands[middle].frame < frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t gf_command_start(const GfFigures *figures, const GfEngineCommand *command) {
    return figures->frames[command->frame - figures->frames[0].frame].start + command->start;
}
