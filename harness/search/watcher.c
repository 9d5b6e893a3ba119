#include "search/watcher.h"

#include "base/text.h"
#include "profile/coverage/branch_hash.h"
#include "profile/line_cycles.h"

/* A function's part in one lag frame. */
typedef struct {
    int frame;
    GfShare share;
    GfSourceFrame line; /* its hottest, if lines are found */
} Blame;

struct GfWatcher {
    GfMachine *machine;
    GfProfiler *profiler;
    GfExecution *execution;
    GfBranchHasher hasher;
    int origin, frame, frame_cycles;
    GfLagJoiner lag;
    Blame *blames; /* an stb_ds array, for the lag that is under way */

    int last_frame;
    const int *known_from;
    bool has_reached[GF_FEATURES];
    GfOutcome outcome;
};

static void note_feature(GfWatcher *watcher, uint32_t feature) {
    if (!gf_feature_is_new(watcher->known_from[feature], watcher->frame))
        return;
    if (watcher->has_reached[feature] || watcher->frame > watcher->last_frame)
        return;
    watcher->has_reached[feature] = true;
    arrput(watcher->outcome.new_features, ((GfNewFeature){feature, watcher->frame}));
}

static const char *name_of(const GfWatcher *watcher, GfShare share) {
    return gf_profiler_figures(watcher->profiler)->functions[share.index].name;
}

static void blame_frame(GfWatcher *watcher, const GfFrameLoad *load, const GfBlock *blocks) {
    GfLineCycles *lines = gf_cycles_by_line(gf_machine_symbols(watcher->machine), blocks, arrlenu(blocks));
    const GfLineCycles *hottest = gf_hottest_line_of(lines, name_of(watcher, load->top[0]));
    Blame blame = {watcher->frame, load->top[0], hottest ? hottest->source : (GfSourceFrame){0}};
    arrput(watcher->blames, blame);
    arrfree(lines);
}

/* Takes the blames up to the stretch's end off the list, and gives the first of the function with the most.
 */
static Blame take_blame(GfWatcher *watcher, GfLagStretch stretch) {
    GF_AUTO uint64_t *totals =
        gf_alloc(arrlenu(gf_profiler_figures(watcher->profiler)->functions), sizeof *totals);
    const Blame *blames = watcher->blames;
    ptrdiff_t first = 0, end;
    while (blames[first].frame < stretch.first)
        first++;
    for (end = first; end < arrlen(blames) && blames[end].frame <= stretch.last; end++)
        totals[blames[end].share.index] += blames[end].share.cycles;
    Blame most = blames[first];
    for (ptrdiff_t i = first; i < end; i++)
        if (totals[blames[i].share.index] > totals[most.share.index])
            most = blames[i];
    arrdeln(watcher->blames, 0, end);
    return most;
}

static char *describe_lag(const GfFinding *finding, const char *where) {
    GfLagStretch lag = finding->lag;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s%s lag frame%s from frame %s", GF_GROUPED(lag.lag_frames),
                    finding->is_open ? " or more" : "", gf_plural((size_t)lag.lag_frames + finding->is_open),
                    GF_GROUPED(lag.first));
    if (lag.stalls > 1)
        g_string_append_printf(text, " to %s, in %s late ticks", GF_GROUPED(lag.last),
                               GF_GROUPED(lag.stalls));
    g_string_append_printf(text, ", mostly in %s", where);
    return g_string_free(text, FALSE);
}

static void add_lag(GfWatcher *watcher, GfLagStretch stretch, bool is_open) {
    Blame blame = take_blame(watcher, stretch);
    if (stretch.first > watcher->last_frame)
        return;
    const char *function = name_of(watcher, blame.share);
    GF_AUTO char *where = blame.line.file ? gf_source_frame_text(blame.line) : gf_strdup(function);
    GfFinding finding = {GF_FOUND_LAG, stretch.first, .lag = stretch, .is_open = is_open};
    finding.cause = gf_format("lag in %s", function);
    finding.message = describe_lag(&finding, where);
    arrput(watcher->outcome.findings, finding);
}

static void on_frame(void *user, const GfFrameLoad *load, const GfFrameDetail *detail) {
    GfWatcher *watcher = user;
    GfOutcome *outcome = &watcher->outcome;
    if (load->lag) {
        blame_frame(watcher, load, detail->blocks);
    } else if (load->busy > outcome->slowest_busy && watcher->frame <= watcher->last_frame) {
        outcome->slowest_busy = load->busy;
        outcome->slowest_frame = watcher->frame;
    }
    const GfTick *ticks = gf_profiler_figures(watcher->profiler)->ticks;
    bool begins_tick = arrlen(ticks) && arrlast(ticks).frame == watcher->frame;
    GfLagStretch ended = gf_lag_add_frame(&watcher->lag, watcher->frame, load->lag, begins_tick);
    if (ended.stalls)
        add_lag(watcher, ended, false);
    uint32_t level = load->busy * (GF_LOAD_FEATURES - 1) / (uint32_t)watcher->frame_cycles;
    if (watcher->known_from)
        note_feature(watcher, GF_MIN(level, GF_LOAD_FEATURES - 1));
    watcher->frame++;
}

/* The profiler is fed a frame at a time, so that `watcher->frame` is that of each branch. */
static void take_events(void *user, const GfEvent *events, size_t count) {
    GfWatcher *watcher = user;
    gf_execution_feed(watcher->execution, events, count);
    size_t fed = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t hash;
        if (gf_branch_hash(&watcher->hasher, &events[i], &hash) && watcher->known_from)
            note_feature(watcher, GF_LOAD_FEATURES + hash % (GF_FEATURES - GF_LOAD_FEATURES));
        if (events[i].kind == GF_EVENT_FRAME || i + 1 == count) {
            gf_profiler_feed(watcher->profiler, events + fed, i + 1 - fed);
            fed = i + 1;
        }
    }
}

GfWatcher *gf_watcher_new(GfMachine *machine, int allowed_lag, bool finds_lines, GfError *error) {
    GfWatcher *watcher = gf_alloc(1, sizeof *watcher);
    watcher->machine = machine;
    watcher->origin = gf_frame(machine);
    watcher->frame = watcher->origin + 1;
    watcher->frame_cycles = gf_info(machine)->frame_cycles;
    watcher->lag.allowed = allowed_lag;
    GfProfilerDesc desc = {.symbols = gf_machine_symbols(machine),
                           .first_frame = watcher->frame,
                           .frame_cycles = watcher->frame_cycles,
                           .request.wants = GF_TRACE_FLOW | GF_TRACE_LOAD,
                           .follows_inlined = true,
                           .counts_blocks = finds_lines,
                           .on_frame = on_frame,
                           .user = watcher};
    watcher->profiler = gf_profiler_new(&desc);
    watcher->execution = gf_execution_new(false);
    gf_machine_explain_crashes(machine, false);
    if (gf_machine_listen(machine, &desc.request, take_events, watcher, error))
        return watcher;
    gf_profiler_free(watcher->profiler);
    gf_execution_free(watcher->execution);
    free(watcher);
    return NULL;
}

void gf_watcher_stop(GfWatcher *watcher) {
    gf_machine_unlisten(watcher->machine, take_events, watcher);
}

GfMachine *gf_watcher_machine(const GfWatcher *watcher) {
    return watcher->machine;
}

int gf_watcher_origin(const GfWatcher *watcher) {
    return watcher->origin;
}

void gf_watcher_begin(GfWatcher *watcher, int last_frame, const int *known_from) {
    watcher->last_frame = last_frame;
    watcher->known_from = known_from;
}

const GfLagJoiner *gf_watcher_lag(const GfWatcher *watcher) {
    return &watcher->lag;
}

static bool may_go_on(const GfWatcher *watcher, GfLagStretch stretch) {
    if (gf_lag_open_since(&watcher->lag) || gf_machine_crash(watcher->machine))
        return false;
    return watcher->frame - stretch.last <= (stretch.stalls > 1 ? GF_LAG_GAP : 1);
}

GfOutcome gf_watcher_end(GfWatcher *watcher) {
    while (gf_lag_open_since(&watcher->lag)) {
        GfLagStretch stretch = gf_lag_flush(&watcher->lag);
        if (stretch.stalls)
            add_lag(watcher, stretch, may_go_on(watcher, stretch));
    }
    GfOutcome outcome = watcher->outcome;
    watcher->outcome = (GfOutcome){0};
    if (watcher->known_from)
        outcome.ran = gf_execution_take(watcher->execution, gf_machine_symbols(watcher->machine));
    gf_watcher_begin(watcher, 0, NULL);
    return outcome;
}
