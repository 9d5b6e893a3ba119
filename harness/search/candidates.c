#include "search/candidates.h"

#include "base/interrupts.h"
#include "search/slowdown.h"

enum {
    MOST_OF_A_KIND = 24, /* so that a common kind leaves room for the others */
    MOST_SLOWDOWNS = 6,  /* with no symbols, one slow scene has many causes */
    /* The function that loads a scene may also slow play down. Its lag is judged so many times, and then ever
       more rarely. */
    FREE_JUDGEMENTS = 4
};

static GfFinding candidate_of(GfFinding finding, const GfCandidateRun *run) {
    finding.run = run->number;
    finding.moves = (GfMove *)run->moves;
    return gf_finding_copy(&finding);
}

static int count_of_kind(const GfFinding *findings, GfFindingKind kind) {
    int count = 0;
    for (ptrdiff_t i = 0; i < arrlen(findings); i++)
        count += findings[i].kind == kind;
    return count;
}

/* A GfPointTask. */
static bool judge(GfWatcher *watcher, const GfMove *moves, GfUnpacker *question, GByteArray *answer,
                  GfError *error) {
    GfFinding lag = gf_finding_unpack(question);
    gf_watcher_stop(watcher);
    bool is_judged =
        gf_judge_lag(gf_watcher_machine(watcher), moves, gf_watcher_origin(watcher), &lag, error);
    gf_finding_pack(answer, &lag);
    gf_finding_free(&lag);
    return is_judged;
}

static bool judge_at_point(const GfCandidateRun *run, GfFinding *lag, GfError *error) {
    const GfPoint *point =
        gf_points_nearest(run->points, run->moves, lag->frame - GF_FRAMES_BEFORE_LAG - run->origin);
    g_autoptr(GByteArray) question = g_byte_array_new();
    gf_finding_pack(question, lag);
    GfChild child;
    if (!gf_point_start_task(point, judge, run->moves, question, &child, error))
        return false;
    g_autoptr(GBytes) answer = gf_child_collect(&child, "search", error);
    if (!answer)
        return false;
    GfUnpacker in = gf_unpacker(answer);
    gf_finding_free(lag);
    *lag = gf_finding_unpack(&in);
    return true;
}

/* Hitches and lower rates are counted apart, since a function's hitches are mostly its loading. */
static bool is_due_for_judgement(GfCandidates *candidates, const GfFinding *lag) {
    if (!candidates->judged)
        sh_new_strdup(candidates->judged);
    g_autofree char *key = g_strconcat(lag->lag.stalls > 1 ? "many " : "one ", lag->cause, NULL);
    int met = shget(candidates->judged, key) + 1;
    shput(candidates->judged, key, met);
    bool is_power_of_two = (met & (met - 1)) == 0;
    return met <= FREE_JUDGEMENTS || is_power_of_two;
}

static bool add_lag(GfCandidates *candidates, const GfCandidateRun *run, const GfFinding *met,
                    GfError *error) {
    GfFinding *known = (GfFinding *)gf_findings_with_cause(candidates->findings, met->cause);
    bool is_slowdown_known = known && known->kind == GF_FOUND_LAG;
    if (is_slowdown_known && met->lag.lag_frames <= known->lag.lag_frames)
        return true;
    if (!is_slowdown_known && count_of_kind(candidates->findings, GF_FOUND_LAG) == MOST_SLOWDOWNS)
        return true;
    if (!is_slowdown_known && !is_due_for_judgement(candidates, met))
        return true;
    GfFinding lag = candidate_of(*met, run);
    bool is_judged = judge_at_point(run, &lag, error);
    bool is_longer_unseen = known && known->excuse == gf_excuse_unseen && lag.excuse == gf_excuse_unseen &&
                            lag.lag.lag_frames > known->lag.lag_frames;
    if (is_judged && known && (lag.kind == GF_FOUND_LAG || is_longer_unseen)) {
        lag.run = is_slowdown_known ? known->run : lag.run;
        gf_finding_free(known);
        *known = lag;
    } else if (is_judged && !known && count_of_kind(candidates->findings, lag.kind) < MOST_OF_A_KIND) {
        arrput(candidates->findings, lag);
    } else {
        gf_finding_free(&lag);
    }
    return is_judged;
}

static void add_fault(GfCandidates *candidates, const GfCandidateRun *run, const GfFinding *met) {
    bool has_room = count_of_kind(candidates->findings, met->kind) < MOST_OF_A_KIND;
    if (has_room && !gf_findings_with_cause(candidates->findings, met->cause))
        arrput(candidates->findings, candidate_of(*met, run));
}

static bool is_sure_fault(const GfFinding *finding) {
    return gf_finding_is_fault(finding) && !gf_finding_may_be_cleared(finding);
}

static bool has_any(const GfCandidates *candidates, bool (*matches)(const GfFinding *)) {
    for (ptrdiff_t i = 0; i < arrlen(candidates->findings); i++)
        if (matches(&candidates->findings[i]))
            return true;
    return false;
}

/* A search that may yet pass goes over its time, or it would pass with lag that it never looked at. */
static bool may_judge(const GfCandidates *candidates, GfDeadline *deadline) {
    if (gf_interrupt())
        return false;
    return !gf_deadline_has_passed(deadline, 1) || !has_any(candidates, is_sure_fault);
}

bool gf_candidates_add(GfCandidates *candidates, const GfCandidateRun *run, const GfOutcome *played,
                       GfError *error) {
    if (played->slowest_busy > candidates->slowest.busy) {
        GfFinding slowest = {GF_FOUND_SLOWEST, played->slowest_frame, .busy = played->slowest_busy};
        gf_finding_free(&candidates->slowest);
        candidates->slowest = candidate_of(slowest, run);
    }
    for (ptrdiff_t i = 0; i < arrlen(played->findings); i++)
        if (played->findings[i].kind != GF_FOUND_LAG)
            add_fault(candidates, run, &played->findings[i]);
    for (ptrdiff_t i = 0; i < arrlen(played->findings) && may_judge(candidates, run->deadline); i++)
        if (played->findings[i].kind == GF_FOUND_LAG &&
            !add_lag(candidates, run, &played->findings[i], error))
            return false;
    return true;
}

bool gf_candidates_need_time(const GfCandidates *candidates) {
    return has_any(candidates, gf_finding_is_fault) ||
           count_of_kind(candidates->findings, GF_FOUND_SUSPICION) > 0;
}

void gf_candidates_free(GfCandidates *candidates) {
    gf_findings_free(candidates->findings);
    gf_finding_free(&candidates->slowest);
    shfree(candidates->judged);
}
