#include "search/playthrough.h"

#include <string.h>

#include "base/text.h"
#include "machine/fault/hazard_report.h"
#include "machine/hang/hang.h"
#include "machine/unwritten/judge.h"
#include "profile/coverage/branch_hash.h"
#include "profile/line_cycles.h"

/* Lag is followed this far past a playthrough's end, which is enough to tell a long stall from a short one.
 */
enum { LAG_FOLLOWED = 12 };

typedef struct {
    const GfPlaythrough *playthrough;
    GfProfiler *profiler;
    GfExecution *execution;
    GfSymbols *symbols;
    GfSourceFrame lag_line; /* known only when finds are explained */
    int frame, frame_cycles;
    GfBranchHasher hasher;
    int lag_frames; /* in a row, up to the frame before this one */
    const char *lag_function;
    GfOutcome result;
} Watcher;

static void note_feature(Watcher *watcher, uint32_t feature) {
    int *known_from = &watcher->playthrough->known_from[feature];
    if (!gf_feature_is_new(*known_from, watcher->frame) || watcher->frame > watcher->playthrough->last_frame)
        return;
    *known_from = watcher->frame;
    arrput(watcher->result.new_features, ((GfNewFeature){feature, watcher->frame}));
}

/* Closes a stretch of lag that lasted up to the frame before this one. */
static void end_lag(Watcher *watcher, bool is_over) {
    int length = watcher->lag_frames, first = watcher->frame - length;
    watcher->lag_frames = 0;
    if (length <= watcher->playthrough->allowed_lag || first > watcher->playthrough->last_frame)
        return;
    GfFinding lag = {.kind = GF_FOUND_LAG, .frame = first, .lag_frames = length};
    lag.cause = gf_format("lag in %s", watcher->lag_function);
    GfSourceFrame line = watcher->lag_line;
    GF_AUTO char *where = line.file ? gf_source_frame_text(line) : gf_strdup(watcher->lag_function);
    lag.message = gf_format("%d%s lag frame%s from frame %s, mostly in %s", length, is_over ? "" : " or more",
                            gf_plural((size_t)length), GF_GROUPED(first), where);
    arrput(watcher->result.findings, lag);
}

static void blame_lag(Watcher *watcher, const GfFrameLoad *load, const GfBlock *blocks) {
    watcher->lag_function = gf_profiler_figures(watcher->profiler)->functions[load->top[0].index].name;
    GfLineCycles *lines = gf_cycles_by_line(watcher->symbols, blocks, arrlenu(blocks));
    const GfLineCycles *hottest = gf_hottest_line_of(lines, watcher->lag_function);
    watcher->lag_line = hottest ? hottest->source : (GfSourceFrame){0};
    arrfree(lines);
}

static void on_frame(void *user, const GfFrameLoad *load, const GfFrameDetail *detail) {
    Watcher *watcher = user;
    if (load->lag) {
        if (watcher->lag_frames == 0)
            blame_lag(watcher, load, detail->blocks);
        watcher->lag_frames++;
    } else {
        end_lag(watcher, true);
        if (load->busy > watcher->result.slowest_busy && watcher->frame <= watcher->playthrough->last_frame) {
            watcher->result.slowest_busy = load->busy;
            watcher->result.slowest_frame = watcher->frame;
        }
    }
    uint32_t level = load->busy * (GF_LOAD_FEATURES - 1) / (uint32_t)watcher->frame_cycles;
    if (watcher->playthrough->known_from)
        note_feature(watcher, GF_MIN(level, GF_LOAD_FEATURES - 1));
    watcher->frame++;
}

static void note_branch(Watcher *watcher, const GfEvent *event) {
    uint32_t hash;
    if (gf_branch_hash(&watcher->hasher, event, &hash))
        note_feature(watcher, GF_LOAD_FEATURES + hash % (GF_FEATURES - GF_LOAD_FEATURES));
}

/* The profiler is fed a frame at a time, so that `watcher->frame` is that of each branch. */
static void take_events(void *user, const GfEvent *events, size_t count) {
    Watcher *watcher = user;
    bool notes_features = watcher->playthrough->known_from;
    if (notes_features)
        gf_execution_feed(watcher->execution, events, count);
    size_t fed = 0;
    for (size_t i = 0; i < count; i++) {
        if (notes_features)
            note_branch(watcher, &events[i]);
        if (events[i].kind == GF_EVENT_FRAME || i + 1 == count) {
            gf_profiler_feed(watcher->profiler, events + fed, i + 1 - fed);
            fed = i + 1;
        }
    }
}

/* A hang may be caught at any instruction of its loop, so it goes by its function. */
static char *cause_of_crash(const GfMachine *machine, const GfFault *fault) {
    uint32_t address = fault->instruction;
    if (fault->kind == GF_CRASH_HANG)
        address = gf_symbols_range_at(gf_machine_symbols(machine), address).start;
    return gf_format("%s at %X", gf_fault_kind_name(fault->kind), address);
}

static char *cause_of_assertion(const char *message) {
    /* A hook's failure is known by its file and line, since its words may hold values. */
    const char *words = strstr(message, ": ");
    return words ? g_strndup(message, (size_t)(words - message)) : gf_strdup(message);
}

static bool play_moves(const Watcher *watcher, GfMachine *machine, GfError *error) {
    const GfPlaythrough *playthrough = watcher->playthrough;
    if (!gf_moves_play(machine, playthrough->moves, 0, playthrough->last_frame - gf_frame(machine), false,
                       error))
        return false;
    for (int i = 0; watcher->lag_frames && i < LAG_FOLLOWED + playthrough->allowed_lag; i++)
        if (!gf_moves_play(machine, NULL, 0, 1, false, error))
            return false;
    if (!playthrough->looks_for_hang)
        return true;
    /* The machine is a copy, which next loads a state, goes back for a backtrace, or ends. */
    return gf_machine_check_hang(machine, GF_SPEND_MACHINE, error);
}

static bool play_and_judge(Watcher *watcher, GfMachine *machine, GfError *error) {
    if (play_moves(watcher, machine, error)) {
        end_lag(watcher, false);
        return true;
    }
    if (error->status != GF_FAILED)
        return false;
    const GfCrash *crash = gf_machine_crash(machine);
    GfFinding failure = {GF_FOUND_ASSERTION, gf_frame(machine), .message = gf_strdup(error->message)};
    if (crash) {
        failure.kind = GF_FOUND_CRASH;
        failure.frame = crash->frame;
        failure.is_hang = crash->fault.kind == GF_CRASH_HANG;
        failure.cause = cause_of_crash(machine, &crash->fault);
    } else {
        failure.cause = cause_of_assertion(error->message);
    }
    arrput(watcher->result.findings, failure);
    return true;
}

static void add_hazard(Watcher *watcher, GfMachine *machine, size_t index) {
    const GfHazard *hazard = &gf_machine_hazards(machine)[index];
    bool is_suspected = hazard->status == GF_HAZARD_SUSPECTED;
    if (is_suspected ? gf_machine_excuses_hazard(machine, &hazard->fault) : !gf_hazard_is_pending(hazard))
        return;
    GfFinding finding = {is_suspected ? GF_FOUND_SUSPICION : GF_FOUND_HAZARD, .frame = hazard->frame};
    finding.cause = gf_format("%s at %X", gf_fault_kind_name(hazard->fault.kind), hazard->fault.instruction);
    if (!is_suspected && g_strcmp0(finding.cause, watcher->playthrough->explains) == 0) {
        GfError report;
        gf_machine_trace_hazard(machine, index);
        if (!gf_machine_report_hazard(machine, index, &report)) {
            gf_finding_free(&finding);
            return;
        }
        finding.message = gf_strdup(report.message);
    }
    arrput(watcher->result.findings, finding);
}

static bool add_hazards(Watcher *watcher, GfMachine *machine, GfError *error) {
    if (watcher->playthrough->judges_suspicions && !gf_machine_judge_reads(machine, error))
        return false;
    for (size_t i = 0; i < arrlenu(gf_machine_hazards(machine)); i++)
        add_hazard(watcher, machine, i);
    return true;
}

static void pack_result(GByteArray *out, const GfOutcome *result) {
    GF_PACK(out, *result);
    gf_findings_pack(out, result->findings);
    GF_PACK_ARRAY(out, result->new_features);
    GF_PACK_ARRAY(out, result->ran);
}

GfOutcome gf_outcome_unpack(GfUnpacker *in) {
    GfOutcome result;
    GF_UNPACK(in, result);
    result.findings = gf_findings_unpack(in);
    GF_UNPACK_ARRAY(in, result.new_features);
    GF_UNPACK_ARRAY(in, result.ran);
    return result;
}

void gf_outcome_free(GfOutcome *result) {
    gf_findings_free(result->findings);
    arrfree(result->new_features);
    arrfree(result->ran);
}

bool gf_play_through(GfMachine *machine, const GfPlaythrough *playthrough, GByteArray *out, GfError *error) {
    Watcher watcher = {.playthrough = playthrough,
                       .execution = gf_execution_new(false),
                       .symbols = gf_machine_symbols(machine),
                       .frame = gf_frame(machine) + 1,
                       .frame_cycles = gf_info(machine)->frame_cycles};
    GfProfilerDesc desc = {.symbols = gf_machine_symbols(machine),
                           .first_frame = watcher.frame,
                           .frame_cycles = watcher.frame_cycles,
                           .request.wants = GF_TRACE_FLOW | GF_TRACE_LOAD,
                           .follows_inlined = true,
                           .counts_blocks = playthrough->explains != NULL,
                           .on_frame = on_frame,
                           .user = &watcher};
    gf_machine_explain_crashes(machine, playthrough->explains != NULL);
    watcher.profiler = gf_profiler_new(&desc);
    bool played = gf_machine_listen(machine, &desc.request, take_events, &watcher, error);
    if (played)
        played = play_and_judge(&watcher, machine, error);
    gf_machine_unlisten(machine, take_events, &watcher);
    gf_profiler_free(watcher.profiler);
    watcher.result.ran = gf_execution_take(watcher.execution, desc.symbols);
    gf_execution_free(watcher.execution);
    if (played)
        played = add_hazards(&watcher, machine, error);
    if (played)
        pack_result(out, &watcher.result);
    gf_outcome_free(&watcher.result);
    return played;
}
