/* Input changes between frames, so a frame has the buttons of the tick that starts in it. A run of ticks must
   therefore stop just before the frame in which the next one starts, which only a look ahead can tell. */
#include "machine/ticks.h"

#include "base/text.h"
#include "machine/profiling.h"
#include "machine/timeline/frames.h"
#include "machine/whereabouts.h"

/* Ticks that one frame may start in a game that catches up. Batches leave room for them. */
enum { BATCH_DIVISOR = 2 };

static bool is_counting(const GfMachine *machine) {
    const GfTickCounter *counter = &machine->ticks;
    if (!counter->profiler || counter->rewinds != machine->rewinds)
        return false;
    for (ptrdiff_t i = 0; i < arrlen(machine->listeners); i++)
        if (machine->listeners[i].user == counter->profiler)
            return true;
    return false;
}

static GfProfiler *attach(GfMachine *machine, GfError *error) {
    GfProfilerDesc wanted = {.request.wants = GF_TRACE_FLOW | GF_TRACE_LOAD};
    return gf_profiler_attach(machine, wanted, &(GfProfileDesc){0}, error);
}

bool gf_machine_count_ticks(GfMachine *machine, GfError *error) {
    if (is_counting(machine))
        return true;
    GfTickCounter *counter = &machine->ticks;
    if (counter->profiler)
        gf_profiler_detach(machine, counter->profiler);
    *counter = (GfTickCounter){.rewinds = machine->rewinds, .stopped_at = machine->frame};
    counter->profiler = attach(machine, error);
    return counter->profiler;
}

const GfTick *gf_machine_ticks(const GfMachine *machine) {
    return is_counting(machine) ? gf_profiler_figures(machine->ticks.profiler)->ticks : NULL;
}

static int count_of(const GfMachine *machine) {
    return (int)arrlen(gf_profiler_figures(machine->ticks.profiler)->ticks);
}

typedef struct {
    GfInput extra;
    int next_frame; /* the answer: in which the next tick starts, or 0 if none is in sight */
} LookAhead;

static bool find_next_tick(GfMachine *copy, void *data, GfError *error) {
    LookAhead *look = data;
    GfTraceRequest request = {.wants = GF_TRACE_FLOW | GF_TRACE_LOAD};
    if (!gf_machine_listen(copy, &request, gf_profiler_feed, copy->ticks.profiler, error))
        return false;
    int count = count_of(copy);
    for (int ran = 0; ran < GF_MOST_FRAMES_WITHOUT_TICK && count_of(copy) == count; ran++) {
        GfFramesEnd end = gf_timeline_advance(copy, 1, look->extra, false, error);
        /* The machine itself goes on to the crash, which is this tick's. */
        if (end == GF_FRAMES_CRASHED && count_of(copy) == count) {
            look->next_frame = copy->frame + 1;
            return true;
        }
        if (end == GF_FRAMES_FAILED)
            return false;
    }
    look->next_frame = count_of(copy) > count ? gf_machine_ticks(copy)[count].frame : 0;
    return true;
}

static bool look_ahead_and_finish(GfMachine *machine, GfInput extra, bool draw, GfError *error) {
    LookAhead look = {.extra = extra};
    if (!gf_machine_second_run_in_place(machine, find_next_tick, &look, sizeof look, error))
        return false;
    return gf_machine_advance(machine, GF_MAX(look.next_frame - 1 - machine->frame, 0), extra, draw, error);
}

/* The game waits, and has done so for as long as before its last tick, or has used as many frames. */
static bool seems_finished(const GfMachine *machine, GfTickPace pace) {
    const GfTick *ticks = gf_machine_ticks(machine);
    if (!pace.is_waiting)
        return false;
    if (arrlen(ticks) < 2 || pace.idle_frames >= pace.last_idle_frames)
        return true;
    return arrlast(ticks).frames >= ticks[arrlen(ticks) - 2].frames;
}

/* A copy of openMSX costs as much as hundreds of frames, so there the game's pace stands in for a look ahead,
   wherever it can. */
static bool finish_tick(GfMachine *machine, int goal, GfInput extra, bool draw, GfError *error) {
    for (int ran = 0; ran < GF_MOST_FRAMES_WITHOUT_TICK && count_of(machine) == goal; ran++) {
        GfTickPace pace = gf_profiler_tick_pace(machine->ticks.profiler);
        if (machine->checkpoints.forks_cheaply || (pace.skips_waits && !pace.is_waiting))
            return look_ahead_and_finish(machine, extra, draw, error);
        if (seems_finished(machine, pace))
            return true;
        if (!gf_machine_advance(machine, 1, extra, draw, error))
            return false;
    }
    return true;
}

static bool fail_for_lack_of_ticks(GfMachine *machine, GfError *error) {
    gf_fail(error, "no tick started in the %s frames up to frame %s; ",
            GF_GROUPED(GF_MOST_FRAMES_WITHOUT_TICK), GF_GROUPED(machine->frame));
    if (machine->tick_function)
        gf_error_append(error, "%s, which the option `tick` names, was not called", machine->tick_function);
    else
        gf_error_append(error,
                        "if the game does not wait for the blank here, run frames, or name a function of "
                        "its main loop with the option `tick`");
    return gf_machine_append_whereabouts(machine, error);
}

/* Any of the last frames may be the one at which the run stops, so each is drawn. */
static bool start_ticks(GfMachine *machine, int goal, GfInput extra, bool draw, GfError *error) {
    for (int quiet_since = machine->frame; count_of(machine) < goal;) {
        int count = count_of(machine);
        int frames_left = quiet_since + GF_MOST_FRAMES_WITHOUT_TICK - machine->frame;
        if (frames_left <= 0)
            return fail_for_lack_of_ticks(machine, error);
        int frames = CLAMP((goal - count - GF_IDLE_FRAMES) / BATCH_DIVISOR, 1, frames_left);
        if (!gf_machine_advance(machine, frames, extra, draw, error))
            return false;
        if (count_of(machine) > count)
            quiet_since = machine->frame;
    }
    return true;
}

bool gf_machine_advance_ticks(GfMachine *machine, int ticks, GfInput extra, bool draw, GfError *error) {
    if (ticks < 0 || ticks > GF_LAST_FRAME)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "cannot run %s ticks", GF_GROUPED(ticks));
    if (!gf_timeline_can_advance(machine, 0, error))
        return false;
    if (!gf_machine_count_ticks(machine, error))
        return false;
    /* A frame can start more ticks than the last call asked for, and those count towards this one. */
    GfTickCounter *counter = &machine->ticks;
    int goal = ticks + (counter->stopped_at == machine->frame ? counter->goal : count_of(machine));
    if (!start_ticks(machine, goal, extra, draw, error))
        return false;
    if (!finish_tick(machine, goal, extra, draw, error))
        return false;
    counter->goal = goal;
    counter->stopped_at = machine->frame;
    return true;
}

bool gf_tick(GfMachine *machine, int ticks, GfError *error) {
    return gf_machine_advance_ticks(machine, ticks, (GfInput){0}, true, error);
}

bool gf_press_ticks(GfMachine *machine, const char *buttons, int ticks, GfError *error) {
    GfInput input;
    if (!gf_input_parse(machine->rom->console, buttons, &input, error))
        return false;
    if (!gf_machine_advance_ticks(machine, ticks, input, true, error))
        return false;
    machine->held = gf_input_without(machine->held, input);
    return gf_tick(machine, GF_RELEASE_TICKS, error);
}

bool gf_machine_play_ticks(GfMachine *machine, const GfSpan *flat, int ticks, GfError *error) {
    for (int done = 0, last; done < ticks; done = last) {
        GfInput input = gf_spans_at(flat, done + 1, &last);
        last = GF_MIN(last, ticks);
        if (!gf_machine_advance_ticks(machine, last - done, input, true, error))
            return false;
    }
    return true;
}

GfSpan *gf_spans_in_ticks(const GfSpan *flat, const GfTick *ticks) {
    GfSpan *spans = NULL;
    for (int i = 0; i < arrlen(ticks); i++)
        gf_spans_extend(&spans, (GfSpan){gf_spans_at(flat, ticks[i].frame, &(int){0}), i + 1, i + 1});
    return spans;
}
