#include "search/playthrough.h"

#include <string.h>

#include "base/text.h"
#include "machine/fault/hazard_report.h"
#include "machine/hang/hang.h"
#include "machine/unwritten/judge.h"

/* One stall is followed for longer, since only its end tells a freeze in play from a wait for a button. */
enum { STALL_FOLLOWED = 60 };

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

static GfFinding failure_of(GfMachine *machine, const GfError *error) {
    const GfCrash *crash = gf_machine_crash(machine);
    GfFinding failure = {GF_FOUND_ASSERTION, gf_frame(machine), .message = gf_strdup(error->message)};
    if (!crash) {
        failure.cause = cause_of_assertion(error->message);
        return failure;
    }
    failure.kind = GF_FOUND_CRASH;
    failure.frame = crash->frame;
    failure.is_hang = crash->fault.kind == GF_CRASH_HANG;
    failure.cause = cause_of_crash(machine, &crash->fault);
    return failure;
}

static bool play_to(GfWatcher *watcher, const GfMove *moves, int frame, bool draw, GfError *error) {
    GfMachine *machine = gf_watcher_machine(watcher);
    int now = gf_frame(machine);
    return gf_moves_play(machine, moves, now - gf_watcher_origin(watcher), frame - now, draw, error);
}

bool gf_watcher_go_to(GfWatcher *watcher, const GfMove *moves, GfError *error) {
    return play_to(watcher, moves, gf_watcher_origin(watcher) + gf_moves_length(moves), true, error);
}

static bool must_follow_lag(const GfWatcher *watcher, const GfPlaythrough *playthrough) {
    const GfLagJoiner *lag = gf_watcher_lag(watcher);
    int since = gf_lag_open_since(lag), frame = gf_frame(gf_watcher_machine(watcher));
    if (!since || since > playthrough->last_frame)
        return false;
    if (frame < playthrough->last_frame + playthrough->followed_frames)
        return true;
    return lag->stall.stalls && lag->stall.first <= playthrough->last_frame &&
           lag->stall.lag_frames < STALL_FOLLOWED;
}

static bool play_moves(GfWatcher *watcher, const GfPlaythrough *playthrough, GfShot **shots, GfError *error) {
    GfMachine *machine = gf_watcher_machine(watcher);
    bool has_run =
        play_to(watcher, playthrough->moves, playthrough->last_frame, playthrough->takes_shot, error);
    if (playthrough->takes_shot)
        gf_shots_take(shots, machine);
    while (has_run && must_follow_lag(watcher, playthrough))
        has_run = gf_moves_play(machine, NULL, 0, 1, false, error);
    return has_run;
}

static void add_hazard(GfMachine *machine, const GfPlaythrough *playthrough, GfFinding **findings,
                       size_t index) {
    const GfHazard *hazard = &gf_machine_hazards(machine)[index];
    bool is_suspected = hazard->status == GF_HAZARD_SUSPECTED;
    if (is_suspected ? gf_machine_excuses_hazard(machine, &hazard->fault) : !gf_hazard_is_pending(hazard))
        return;
    GfFinding finding = {is_suspected ? GF_FOUND_SUSPICION : GF_FOUND_HAZARD, .frame = hazard->frame};
    finding.cause = gf_format("%s at %X", gf_fault_kind_name(hazard->fault.kind), hazard->fault.instruction);
    if (!is_suspected && g_strcmp0(finding.cause, playthrough->explains) == 0) {
        GfError report;
        gf_machine_trace_hazard(machine, index);
        if (!gf_machine_report_hazard(machine, index, &report)) {
            gf_finding_free(&finding);
            return;
        }
        finding.message = gf_strdup(report.message);
    }
    arrput(*findings, finding);
}

static bool add_hazards(GfMachine *machine, const GfPlaythrough *playthrough, GfFinding **findings,
                        GfError *error) {
    if (playthrough->judges_suspicions && !gf_machine_judge_reads(machine, error))
        return false;
    for (size_t i = 0; i < arrlenu(gf_machine_hazards(machine)); i++)
        add_hazard(machine, playthrough, findings, i);
    return true;
}

static void pack_outcome(GByteArray *out, const GfOutcome *outcome) {
    GF_PACK(out, *outcome);
    gf_findings_pack(out, outcome->findings);
    GF_PACK_ARRAY(out, outcome->new_features);
    GF_PACK_ARRAY(out, outcome->ran);
    gf_shots_pack(out, outcome->shots);
}

GfOutcome gf_outcome_unpack(GfUnpacker *in) {
    GfOutcome outcome;
    GF_UNPACK(in, outcome);
    outcome.findings = gf_findings_unpack(in);
    GF_UNPACK_ARRAY(in, outcome.new_features);
    GF_UNPACK_ARRAY(in, outcome.ran);
    outcome.shots = gf_shots_unpack(in);
    return outcome;
}

void gf_outcome_free(GfOutcome *outcome) {
    gf_findings_free(outcome->findings);
    arrfree(outcome->new_features);
    arrfree(outcome->ran);
    gf_shots_free(outcome->shots);
}

bool gf_play_through(GfWatcher *watcher, const GfPlaythrough *playthrough, GByteArray *out, GfError *error) {
    GfMachine *machine = gf_watcher_machine(watcher);
    gf_machine_explain_crashes(machine, playthrough->explains != NULL);
    gf_watcher_begin(watcher, playthrough->last_frame, playthrough->known_from);
    GfShot *shots = NULL;
    bool is_sound = play_moves(watcher, playthrough, &shots, error);
    GfOutcome outcome = gf_watcher_end(watcher);
    outcome.shots = shots;
    if (is_sound && playthrough->looks_for_hang)
        is_sound = gf_machine_check_hang(machine, GF_SPEND_MACHINE, error);
    bool is_played = is_sound || error->status == GF_FAILED;
    if (is_played && !is_sound)
        arrput(outcome.findings, failure_of(machine, error));
    if (is_played)
        is_played = add_hazards(machine, playthrough, &outcome.findings, error);
    if (is_played)
        pack_outcome(out, &outcome);
    gf_outcome_free(&outcome);
    return is_played;
}
