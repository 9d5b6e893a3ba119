#include "search/replays.h"

#include "base/text.h"
#include "search/copies.h"
#include "search/shrink.h"
#include "search/slowdown.h"

enum {
    REACTION_FRAMES = 4, /* for a game to act on the last input */
    EFFECT_FRAMES = 120, /* for what an uninitialised read gave to be seen or heard */
    LAG_FOLLOWED = 300,  /* past the end of a replay */
    SHRINK_TRIES = 300,
    JUDGED_SHRINK_TRIES = 40, /* where each try needs a second run */
    /* In all tries. A stretch of lag must stay whole, and a slow frame needs all that led to it, so their
       tries hardly get shorter. */
    LAG_SHRINK_FRAMES = 10000,
    SLOWEST_SHRINK_FRAMES = 1500
};

typedef struct {
    int allowed_lag;
    const GfPlaythrough *playthrough;
} Attempt;

static bool play(GfMachine *copy, int index, void *user, GByteArray *answer, GfError *error) {
    (void)index;
    const Attempt *attempt = user;
    GfWatcher *watcher = gf_watcher_new(copy, attempt->allowed_lag, attempt->playthrough->explains, error);
    if (!watcher || !gf_play_through(watcher, attempt->playthrough, answer, error))
        return false;
    GF_PACK_ARRAY(answer, gf_machine_input_spans(copy));
    return true;
}

bool gf_play_on_copy(GfMachine *machine, int allowed_lag, const GfPlaythrough *playthrough, GfOutcome *played,
                     GfSpan **input, GfError *error) {
    g_autoptr(GBytes) answer = gf_on_copy(machine, play, &(Attempt){allowed_lag, playthrough}, error);
    if (!answer)
        return false;
    GfUnpacker in = gf_unpacker(answer);
    *played = gf_outcome_unpack(&in);
    if (input)
        GF_UNPACK_ARRAY(&in, *input);
    return true;
}

typedef struct {
    const GfMove *moves;
    GfFinding *lag;
} Judgement;

static bool judge(GfMachine *copy, int index, void *user, GByteArray *answer, GfError *error) {
    (void)index;
    const Judgement *judgement = user;
    bool is_judged = gf_judge_lag(copy, judgement->moves, gf_frame(copy), judgement->lag, error);
    gf_finding_pack(answer, judgement->lag);
    return is_judged;
}

bool gf_judge_lag_on_copy(GfMachine *machine, const GfMove *moves, GfFinding *lag, GfError *error) {
    g_autoptr(GBytes) answer = gf_on_copy(machine, judge, &(Judgement){moves, lag}, error);
    if (!answer)
        return false;
    GfUnpacker in = gf_unpacker(answer);
    gf_finding_free(lag);
    *lag = gf_finding_unpack(&in);
    return true;
}

/* The work on one candidate. */
typedef struct {
    GfMachine *machine;
    const GfSearchDesc *desc;
    const GfFinding *candidate;
    bool explains;
    bool ends_as_met; /* it plays no further than a run of the search does */
    GfError error;    /* of the last playthrough, if its status is not GF_OK */
} Work;

static bool is_same_finding(const Work *work, const GfFinding *met) {
    const GfFinding *candidate = work->candidate;
    if (met->kind == GF_FOUND_SUSPICION || g_strcmp0(met->cause, candidate->cause) != 0)
        return false;
    if (candidate->kind != GF_FOUND_LAG)
        return true;
    /* It can be judged only with the frames before it. */
    int earliest_lag = gf_frame(work->machine) + GF_FRAMES_BEFORE_LAG;
    return met->frame >= GF_MIN(candidate->frame, earliest_lag) &&
           met->lag.lag_frames >= candidate->lag.lag_frames && met->lag.stalls >= candidate->lag.stalls;
}

/* Copies the playthrough's finding that matches the candidate, if it has one. */
static bool find_candidate(const Work *work, const GfOutcome *played, GfFinding *found) {
    const GfFinding *candidate = work->candidate, *match = NULL;
    if (candidate->kind != GF_FOUND_SLOWEST) {
        for (const GfFinding *met = played->findings; met < played->findings + arrlen(played->findings);
             met++)
            if (is_same_finding(work, met) && (!match || met->frame == candidate->frame))
                match = met;
        if (match)
            *found = gf_finding_copy(match);
        return match;
    }
    if (played->slowest_busy < candidate->busy)
        return false;
    *found = (GfFinding){GF_FOUND_SLOWEST, played->slowest_frame, .busy = played->slowest_busy};
    found->message =
        gf_format("the slowest frame is %s, busy for %s cycles (%.1f%%)", GF_GROUPED(found->frame),
                  GF_GROUPED(found->busy), 100.0 * found->busy / gf_info(work->machine)->frame_cycles);
    return true;
}

static GfPlaythrough plan_playthrough(const Work *work, const GfMove *moves) {
    const GfFinding *candidate = work->candidate;
    bool is_suspicion = candidate->kind == GF_FOUND_SUSPICION;
    int last_frame = gf_frame(work->machine) + gf_moves_length(moves);
    if (!work->ends_as_met)
        last_frame += is_suspicion ? EFFECT_FRAMES : REACTION_FRAMES;
    GfPlaythrough playthrough = {.moves = moves,
                                 .last_frame = GF_MIN(last_frame, work->desc->frames),
                                 .followed_frames = GF_SEARCH_FOLLOWED_FRAMES,
                                 .looks_for_hang = candidate->is_hang,
                                 .judges_suspicions = is_suspicion,
                                 .takes_shot = work->explains,
                                 .explains = work->explains ? candidate->cause : NULL};
    if (candidate->kind == GF_FOUND_LAG && work->explains && !work->ends_as_met)
        playthrough.followed_frames += LAG_FOLLOWED;
    return playthrough;
}

/* Whether the moves bring the candidate about. If so, `found` gets it as it happened this time. */
static bool reproduce(Work *work, const GfMove *moves, GfFinding *found) {
    GfPlaythrough playthrough = plan_playthrough(work, moves);
    GfOutcome played;
    GfSpan *input;
    work->error.status = GF_OK;
    if (!gf_play_on_copy(work->machine, work->desc->allowed_lag, &playthrough, &played, &input, &work->error))
        return false;
    bool is_found = find_candidate(work, &played, found);
    if (is_found) {
        found->run = work->candidate->run;
        found->input = g_steal_pointer(&input);
        found->shots = g_steal_pointer(&played.shots);
    }
    gf_outcome_free(&played);
    arrfree(input);
    return is_found;
}

static int frames_until_end_of(const Work *work, const GfFinding *found) {
    int frame = found->kind == GF_FOUND_LAG ? found->lag.last : found->frame;
    return GF_MAX(frame - gf_frame(work->machine), 0);
}

/* A GfReproduces. */
static int frames_to_reproduce(const GfMove *moves, void *user) {
    Work *work = user;
    GfFinding found;
    if (gf_deadline_has_passed(work->desc->deadline, 1) || !reproduce(work, moves, &found))
        return -1;
    int frames = frames_until_end_of(work, &found);
    gf_finding_free(&found);
    return frames;
}

static int most_tries(const Work *work) {
    const GfFinding *candidate = work->candidate;
    if (candidate->kind == GF_FOUND_SUSPICION)
        return JUDGED_SHRINK_TRIES;
    if (candidate->kind != GF_FOUND_LAG && candidate->kind != GF_FOUND_SLOWEST)
        return SHRINK_TRIES;
    int frames = candidate->kind == GF_FOUND_LAG ? LAG_SHRINK_FRAMES : SLOWEST_SHRINK_FRAMES;
    return GF_MIN(frames / (frames_until_end_of(work, candidate) + 1), SHRINK_TRIES);
}

/* The candidate's moves up to its end, shrunk. False if those may not be worth explaining. */
static bool shrink(Work *work, GfMove **moves) {
    gf_moves_append(moves, work->candidate->moves, 0, frames_until_end_of(work, work->candidate));
    /* Lag would have to be judged again, and a suspicion may take far longer than a run. */
    if (gf_deadline_has_passed(work->desc->deadline, 1))
        return work->candidate->kind != GF_FOUND_LAG && work->candidate->kind != GF_FOUND_SUSPICION;
    if (frames_to_reproduce(*moves, work) < 0)
        return false;
    gf_shrink(moves, frames_to_reproduce, work, most_tries(work));
    return true;
}

/* Shrinking may turn a slowdown into the lag of a change of scene. */
static bool explain_shrunk(Work *work, const GfMove *moves, GfFinding *found) {
    if (!reproduce(work, moves, found))
        return false;
    if (found->kind != GF_FOUND_LAG)
        return true;
    bool is_judged = gf_judge_lag_on_copy(work->machine, moves, found, &work->error);
    found->kind = GF_FOUND_LAG;
    if (is_judged && found->excuse == work->candidate->excuse)
        return true;
    gf_finding_free(found);
    return false;
}

static bool explain_as_met(Work *work, GfFinding *found) {
    /* Lag that is followed any further may turn out to be mostly in another function. */
    work->ends_as_met = work->candidate->kind == GF_FOUND_LAG;
    if (!reproduce(work, work->candidate->moves, found))
        return false;
    if (found->kind == GF_FOUND_LAG) {
        gf_shots_free(found->shots);
        found->shots = gf_shots_copy(work->candidate->shots);
    }
    return true;
}

typedef struct {
    const GfSearchDesc *desc;
    const GfFinding *candidates;
} Batch;

/* The answer is the finding, or empty if it was cleared. A suspicion that finds no time stays as it is. */
static bool make_replay(GfMachine *copy, int index, void *user, GByteArray *answer, GfError *error) {
    const Batch *batch = user;
    const GfFinding *candidate = &batch->candidates[index];
    Work work = {copy, batch->desc, .candidate = candidate};
    GfMove *moves = NULL;
    bool is_shrunk = shrink(&work, &moves);
    work.explains = true;
    GfFinding found;
    bool is_found = is_shrunk ? explain_shrunk(&work, moves, &found) : false;
    arrfree(moves);
    if (!is_found && candidate->kind == GF_FOUND_SUSPICION &&
        gf_deadline_has_passed(batch->desc->deadline, 1)) {
        gf_finding_pack(answer, candidate);
        return true;
    }
    if (!is_found)
        is_found = explain_as_met(&work, &found);
    if (is_found) {
        gf_finding_pack(answer, &found);
        gf_finding_free(&found);
        return true;
    }
    *error = work.error;
    if (error->status != GF_OK)
        return false;
    if (gf_finding_may_be_cleared(candidate) || candidate->kind == GF_FOUND_SLOWEST)
        return true;
    return gf_error(
        error,
        "the same input gave two results; a hook must not depend on the clock, on files or on random "
        "numbers with no seed. Run %d met this: %s",
        candidate->run, candidate->message);
}

static void insert_by_kind(GfFinding **findings, GfFinding finding) {
    ptrdiff_t at = arrlen(*findings);
    while (at > 0 && (*findings)[at - 1].kind > finding.kind)
        at--;
    arrins(*findings, at, finding);
}

bool gf_make_replays(GfMachine *machine, const GfSearchDesc *desc, const GfFinding *candidates, int count,
                     GfFinding **findings, GfError *error) {
    GfFinding *wanted = NULL;
    for (int i = 0; i < count; i++) {
        if (candidates[i].kind == GF_FOUND_LEFT_OUT)
            insert_by_kind(findings, gf_finding_copy(&candidates[i]));
        else if (candidates[i].kind != GF_FOUND_SUSPICION)
            arrput(wanted, candidates[i]);
    }
    /* Last, so that they take no time from what is certain. */
    for (int i = 0; i < count; i++)
        if (candidates[i].kind == GF_FOUND_SUSPICION)
            arrput(wanted, candidates[i]);
    g_autoptr(GPtrArray) answers = gf_on_copies(machine, (int)arrlen(wanted), desc->jobs, make_replay,
                                                &(Batch){desc, wanted}, desc->deadline, error);
    arrfree(wanted);
    if (!answers)
        return false;
    for (guint i = 0; i < answers->len; i++) {
        GfUnpacker in = gf_unpacker(answers->pdata[i]);
        if (in.left)
            insert_by_kind(findings, gf_finding_unpack(&in));
    }
    return true;
}
