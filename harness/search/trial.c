#include "search/trial.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "profile/profiler.h"

/* Lag is followed this far past a trial's end, which is enough to tell a long stall from a short one. */
enum { LAG_FOLLOWED = 12 };

typedef struct {
    const GfTrial *trial;
    GfProfiler *profiler;
    int frame, frame_cycles;
    int *known;
    uint32_t block; /* where the running piece of straight code began, or 0 after an interrupt */
    int lag_length;
    const char *lag_function;
    uint32_t busy;
    int busiest;
    json_t *findings, *news;
} Watcher;

static void add_finding(Watcher *watcher, GfFindingKind kind, const char *cause, int frame, int length,
                        const char *message) {
    json_array_append_new(watcher->findings,
                          json_pack("{si so si si so}", "kind", (int)kind, "cause", gf_json_text(cause),
                                    "frame", frame, "length", length, "message", gf_json_text(message)));
}

static void note_feature(Watcher *watcher, uint32_t feature) {
    if (!gf_is_news(watcher->known[feature], watcher->frame) || watcher->frame > watcher->trial->last_frame)
        return;
    watcher->known[feature] = watcher->frame;
    json_array_append_new(watcher->news, json_pack("[ii]", watcher->frame, (int)feature));
}

/* Closes a stretch of lag that lasted up to the frame before this one. */
static void end_lag(Watcher *watcher, bool is_over) {
    int length = watcher->lag_length, first = watcher->frame - length;
    watcher->lag_length = 0;
    if (length <= watcher->trial->allowed_lag || first > watcher->trial->last_frame)
        return;
    GF_AUTO char *cause = gf_format("lag in %s", watcher->lag_function);
    GF_AUTO char *message =
        gf_format("%d%s lag frame%s from frame %s, mostly in %s", length, is_over ? "" : " or more",
                  gf_plural((size_t)length), GF_GROUPED(first), watcher->lag_function);
    add_finding(watcher, GF_FOUND_LAG, cause, first, length, message);
}

static void on_frame(void *user, const GfFrameLoad *load, const GfFrameDetail *detail) {
    (void)detail;
    Watcher *watcher = user;
    if (load->lag && watcher->lag_length++ == 0)
        watcher->lag_function = gf_profiler_figures(watcher->profiler)->functions[load->top[0].index].name;
    if (!load->lag) {
        end_lag(watcher, true);
        if (load->busy > watcher->busy && watcher->frame <= watcher->trial->last_frame) {
            watcher->busy = load->busy;
            watcher->busiest = watcher->frame;
        }
    }
    uint32_t level = load->busy * (GF_LOAD_FEATURES - 1) / (uint32_t)watcher->frame_cycles;
    if (watcher->known)
        note_feature(watcher, GF_MIN(level, GF_LOAD_FEATURES - 1));
    watcher->frame++;
}

/* A feature is a piece of straight code with the branch that left it, so a branch not taken is news too. */
static void note_branch(Watcher *watcher, const GfEvent *event) {
    bool is_branch =
        event->kind == GF_EVENT_JUMP || event->kind == GF_EVENT_CALL || event->kind == GF_EVENT_RETURN;
    if (is_branch && watcher->block) {
        uint32_t mixed = (watcher->block * 0x9E3779B1U ^ event->from) * 0x85EBCA6BU;
        note_feature(watcher, GF_LOAD_FEATURES + (mixed >> 8) % (GF_FEATURES - GF_LOAD_FEATURES));
    }
    if (event->kind <= GF_EVENT_WAKE)
        watcher->block = is_branch ? event->to : 0;
}

static void take_events(void *user, const GfEvent *events, size_t count) {
    Watcher *watcher = user;
    size_t fed = 0;
    for (size_t i = 0; i < count; i++) {
        if (watcher->known)
            note_branch(watcher, &events[i]);
        if (events[i].kind == GF_EVENT_FRAME || i + 1 == count) {
            gf_profiler_feed(watcher->profiler, events + fed, i + 1 - fed);
            fed = i + 1;
        }
    }
}

/* A hook's failure is known by its file and line, since its words may hold values. */
static void add_failure(Watcher *watcher, GfMachine *machine, const GfError *failure) {
    const GfCrash *crash = gf_machine_crash(machine);
    const char *words = strstr(failure->message, ": ");
    GF_AUTO char *cause =
        crash ? gf_format("crash %d at %X", (int)crash->kind, crash->address)
              : gf_format("%.*s", words ? (int)(words - failure->message) : -1, failure->message);
    add_finding(watcher, crash ? GF_FOUND_CRASH : GF_FOUND_ASSERTION, cause, gf_frame(machine), 0,
                failure->message);
}

static bool play(Watcher *watcher, GfMachine *machine, GfError *error) {
    const GfTrial *trial = watcher->trial;
    bool alive = gf_moves_play(machine, trial->moves, 0, trial->last_frame - gf_frame(machine), false, error);
    for (int i = 0; alive && watcher->lag_length && i < LAG_FOLLOWED + trial->allowed_lag; i++)
        alive = gf_moves_play(machine, NULL, 0, 1, false, error);
    if (alive)
        end_lag(watcher, false);
    else if (error->status == GF_FAILED)
        add_failure(watcher, machine, error);
    return alive || error->status == GF_FAILED;
}

json_t *gf_trial_play(GfMachine *machine, const GfTrial *trial, GfError *error) {
    json_auto_t *findings = json_array(), *news = json_array();

    Watcher watcher = {.trial = trial,
                       .frame = gf_frame(machine) + 1,
                       .frame_cycles = gf_info(machine)->frame_cycles,
                       .known = trial->known,
                       .findings = findings,
                       .news = news};
    GfProfilerDesc desc = {.symbols = gf_machine_symbols(machine),
                           .first_frame = watcher.frame,
                           .frame_cycles = watcher.frame_cycles,
                           .request.wants = GF_TRACE_FLOW | GF_TRACE_LOAD,
                           .on_frame = on_frame,
                           .user = &watcher};
    watcher.profiler = gf_profiler_new(&desc);
    bool played = gf_machine_listen(machine, &desc.request, take_events, &watcher, error) &&
                  play(&watcher, machine, error);
    gf_machine_unlisten(machine, take_events, &watcher);
    gf_profiler_free(watcher.profiler);
    if (!played)
        return NULL;
    return json_pack("{sO si si sO}", "findings", findings, "busy", (int)watcher.busy, "busiest",
                     watcher.busiest, "news", news);
}

const json_t *gf_trial_finding(const json_t *played, const char *cause) {
    size_t i;
    const json_t *finding;
    json_array_foreach (json_object_get(played, "findings"), i, finding)
        if (strcmp(gf_json_string(finding, "cause"), cause) == 0)
            return finding;
    return NULL;
}
