#include "search/explore.h"

#include "base/interrupts.h"
#include "profile/coverage/measure.h"
#include "search/replays.h"
#include "search/slowdown.h"

enum {
    START_UP_FRAMES = 400, /* an MSX's firmware alone takes some 230 */
    START_UP_STALLS = 6
};

static int longest_lag_first(const void *first, const void *second) {
    const GfFinding *a = first, *b = second;
    if (a->lag.lag_frames != b->lag.lag_frames)
        return b->lag.lag_frames - a->lag.lag_frames;
    return a->frame - b->frame;
}

/* Finds the frame at which the game has finished its first loading, by a run with no input. */
static bool find_end_of_start_up(GfMachine *machine, const GfSearchDesc *desc, int *frame, GfError *error) {
    GfPlaythrough idle = {.last_frame = GF_MIN(desc->frames, START_UP_FRAMES)};
    GfOutcome played;
    if (!gf_play_on_copy(machine, desc->allowed_lag, &idle, &played, NULL, error))
        return false;
    GfFinding *stalls = played.findings;
    if (stalls)
        qsort(stalls, arrlenu(stalls), sizeof *stalls, longest_lag_first);
    *frame = 0;
    bool ok = true;
    for (ptrdiff_t i = 0; ok && i < GF_MIN(arrlen(stalls), START_UP_STALLS); i++) {
        int end = stalls[i].lag.last + 1;
        if (stalls[i].kind != GF_FOUND_LAG || end <= *frame || end >= idle.last_frame)
            continue;
        ok = gf_judge_lag_on_copy(machine, NULL, &stalls[i], error);
        if (stalls[i].excuse == gf_excuse_loading || stalls[i].excuse == gf_excuse_new_scene)
            *frame = end;
    }
    gf_outcome_free(&played);
    return ok;
}

bool gf_explore_prepare(GfMachine *machine, void *execution, GfError *error) {
    if (!gf_symbols_path(gf_machine_symbols(machine)))
        return true;
    GfTraceRequest request = {.wants = GF_TRACE_FLOW | GF_TRACE_LOAD};
    return gf_machine_listen(machine, &request, gf_execution_feed, execution, error);
}

bool gf_explore_go_to_start(GfMachine *machine, const GfSearchDesc *desc, GfExecution *execution,
                            GfError *error) {
    /* Read now, or each copy would read them again. */
    gf_symbols_functions(gf_machine_symbols(machine), &(size_t){0});
    int start = GF_MAX(gf_frame(machine), desc->from ? desc->from - 1 : gf_machine_scheduled_until(machine));
    if (start == 0 && !desc->from) {
        if (!find_end_of_start_up(machine, desc, &start, error))
            return false;
    }
    if (start >= desc->frames)
        return gf_error(error, "the search would begin at frame %d, after --frames %d; raise --frames",
                        start + 1, desc->frames);
    bool has_run = gf_run(machine, start - gf_frame(machine), error);
    gf_machine_unlisten(machine, gf_execution_feed, execution);
    return has_run;
}

static GfCoverage measure_coverage(GfMachine *machine, GfExecution *execution) {
    GfSymbols *symbols = gf_machine_symbols(machine);
    GfCountedRange *ran = gf_execution_take(execution, symbols);
    GfCoverage coverage = gf_coverage_measure(symbols, ran, GF_ALL_CODE);
    arrfree(ran);
    return coverage;
}

/* A program that shows one picture, or none, has no scenes to change and no menus. */
static void count_unseen_lag(GfSearchResult *result) {
    GfFinding *findings = result->candidates.findings;
    for (ptrdiff_t i = 0; i < arrlen(findings) && arrlen(result->places) == 1; i++)
        if (findings[i].excuse == gf_excuse_unseen &&
            gf_image_equal(findings[i].shots->screen, result->places->screen))
            findings[i].kind = GF_FOUND_LAG;
}

/* Gives their number. */
static int drop_suspicions(GfFinding *findings) {
    int count = 0;
    for (ptrdiff_t i = arrlen(findings) - 1; i >= 0; i--) {
        if (findings[i].kind != GF_FOUND_SUSPICION)
            continue;
        gf_finding_free(&findings[i]);
        arrdel(findings, i);
        count++;
    }
    return count;
}

static bool make_replays(GfMachine *machine, const GfSearchDesc *desc, const GfCandidates *candidates,
                         GfExploration *found, GfError *error) {
    GfFinding **findings = &found->findings;
    if (!gf_make_replays(machine, desc, candidates->findings, (int)arrlen(candidates->findings), findings,
                         error))
        return false;
    found->unjudged_reads = drop_suspicions(*findings);
    bool has_fault = arrlen(*findings) && gf_finding_is_fault(*findings);
    if (has_fault || !candidates->slowest.frame)
        return true;
    return gf_make_replays(machine, desc, &candidates->slowest, 1, findings, error);
}

bool gf_explore(GfMachine *machine, const GfSearchDesc *desc, GfExecution *execution, GfExploration *found,
                GfError *error) {
    *found = (GfExploration){.first_frame = gf_frame(machine) + 1};
    GfSearchResult result;
    bool ok = gf_guided_search(machine, desc, execution, &result, error);
    count_unseen_lag(&result);
    found->runs = result.runs;
    found->branches = result.branches;
    found->places = g_steal_pointer(&result.places);
    found->coverage = measure_coverage(machine, execution);
    bool was_interrupted = gf_interrupt();
    if (ok)
        ok = make_replays(machine, desc, &result.candidates, found, error);
    /* A signal to the whole group of processes has ended the copies that were shrinking. */
    if (!ok && gf_interrupt() && !was_interrupted) {
        g_clear_pointer(&found->findings, gf_findings_free);
        ok = make_replays(machine, desc, &result.candidates, found, error);
    }
    gf_search_result_free(&result);
    return ok;
}

void gf_exploration_free(GfExploration *found) {
    gf_findings_free(found->findings);
    gf_shots_free(found->places);
    gf_coverage_clear(&found->coverage);
}
