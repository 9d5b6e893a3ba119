#include "search/explore.h"

#include "base/text.h"
#include "profile/coverage/measure.h"
#include "profile/source.h"
#include "search/copies.h"
#include "search/loading.h"
#include "search/playthrough.h"
#include "search/shrink.h"

enum {
    START_UP_FRAMES = 400, /* an MSX's firmware alone takes some 230 */
    START_UP_STALLS = 6,
    REACTION_FRAMES = 4, /* for a game to act on the last input */
    EFFECT_FRAMES = 120, /* for what an uninitialised read gave to be seen or heard */
    SHRINK_TRIES = 300,
    JUDGED_SHRINK_TRIES = 40 /* where each try needs a second run */
};

static bool play_on_copy(GfMachine *copy, int index, void *playthrough, GByteArray *answer, GfError *error) {
    (void)index;
    if (!gf_play_through(copy, playthrough, answer, error))
        return false;
    GF_PACK_ARRAY(answer, gf_machine_input_spans(copy));
    return true;
}

/* Plays on a copy of a machine that has loaded no state, so that each finding's input alone brings it back.
 */
static bool attempt(GfMachine *machine, GfPlaythrough playthrough, GfOutcome *played, GfSpan **input,
                    GfError *error) {
    g_autoptr(GBytes) answer = gf_on_copy(machine, play_on_copy, &playthrough, error);
    if (!answer)
        return false;
    GfUnpacker in = gf_unpacker(answer);
    *played = gf_outcome_unpack(&in);
    if (input)
        GF_UNPACK_ARRAY(&in, *input);
    return true;
}

static int longest_lag_first(const void *first, const void *second) {
    const GfFinding *a = first, *b = second;
    if (a->lag_frames != b->lag_frames)
        return b->lag_frames - a->lag_frames;
    return a->frame - b->frame;
}

/* Finds the frame at which the game has finished its first loading, by a run with no input. */
static bool find_end_of_start_up(GfMachine *machine, const GfSearchDesc *desc, int *frame, GfError *error) {
    GfPlaythrough idle = {.last_frame = GF_MIN(desc->frames, START_UP_FRAMES),
                          .allowed_lag = desc->allowed_lag};
    GfOutcome played;
    if (!attempt(machine, idle, &played, NULL, error))
        return false;
    GfFinding *stalls = played.findings;
    if (stalls)
        qsort(stalls, arrlenu(stalls), sizeof *stalls, longest_lag_first);
    *frame = 0;
    for (ptrdiff_t i = 0; i < GF_MIN(arrlen(stalls), START_UP_STALLS); i++) {
        int end = stalls[i].frame + stalls[i].lag_frames;
        if (stalls[i].kind != GF_FOUND_LAG || end <= *frame || end >= idle.last_frame)
            continue;
        if (gf_lag_is_loading(machine, NULL, &stalls[i]))
            *frame = end;
    }
    gf_outcome_free(&played);
    return true;
}

static bool go_to_start(GfMachine *machine, const GfSearchDesc *desc, GfError *error) {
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
    return gf_run(machine, start - gf_frame(machine), error);
}

/* The work of confirming one candidate. */
typedef struct {
    GfMachine *machine;
    const GfSearchDesc *desc;
    const GfFinding *candidate;
    bool explains;
} Confirmation;

/* Copies the playthrough's finding that matches the candidate, if it has one. */
static bool find_candidate(const Confirmation *confirmation, const GfOutcome *played, GfFinding *found) {
    const GfFinding *candidate = confirmation->candidate;
    if (candidate->kind != GF_FOUND_SLOWEST) {
        const GfFinding *same = gf_findings_with_cause(played->findings, candidate->cause);
        if (!same || same->kind == GF_FOUND_SUSPICION)
            return false;
        *found = gf_finding_copy(same);
        return true;
    }
    if (!played->slowest_frame || played->slowest_busy < candidate->busy)
        return false;
    *found = (GfFinding){GF_FOUND_SLOWEST, played->slowest_frame, .busy = played->slowest_busy};
    found->message = gf_format("the slowest frame is %s, busy for %s cycles (%.1f%%)",
                               GF_GROUPED(found->frame), GF_GROUPED(found->busy),
                               100.0 * found->busy / gf_info(confirmation->machine)->frame_cycles);
    return true;
}

/* Whether the moves bring the candidate about again. If so, `found` gets it as it happened this time. */
static bool reproduce(const Confirmation *confirmation, const GfMove *moves, GfFinding *found) {
    const GfSearchDesc *desc = confirmation->desc;
    const GfFinding *candidate = confirmation->candidate;
    bool is_suspicion = candidate->kind == GF_FOUND_SUSPICION;
    int last_frame = gf_frame(confirmation->machine) + gf_moves_length(moves);
    last_frame += is_suspicion ? EFFECT_FRAMES : REACTION_FRAMES;
    GfPlaythrough playthrough = {.moves = moves,
                                 .last_frame = GF_MIN(last_frame, desc->frames),
                                 .allowed_lag = desc->allowed_lag,
                                 .looks_for_hang = candidate->is_hang,
                                 .judges_suspicions = is_suspicion,
                                 .explains = confirmation->explains ? candidate->cause : NULL};
    GfOutcome played;
    GfSpan *input;
    if (!attempt(confirmation->machine, playthrough, &played, &input, &(GfError){0}))
        return false;
    bool is_found = find_candidate(confirmation, &played, found);
    gf_outcome_free(&played);
    if (!is_found) {
        arrfree(input);
        return false;
    }
    found->run = candidate->run;
    found->input = input;
    return true;
}

/* A GfReproduces. */
static int frames_to_reproduce(const GfMove *moves, void *user) {
    const Confirmation *confirmation = user;
    GfFinding found;
    if (!reproduce(confirmation, moves, &found))
        return -1;
    int frames = GF_MAX(found.frame - gf_frame(confirmation->machine), 0);
    gf_finding_free(&found);
    return frames;
}

static bool has_buttons(const GfMove *moves) {
    return arrlen(moves) > 1 || (arrlen(moves) == 1 && !gf_input_equal(moves[0].input, (GfInput){0}));
}

static bool confirm_and_shrink(Confirmation *confirmation, GfMove **moves, GfFinding *found) {
    if (!reproduce(confirmation, *moves, found))
        return false;
    const GfMove *pressed = has_buttons(*moves) ? *moves : NULL;
    if (found->kind == GF_FOUND_LAG && gf_lag_is_loading(confirmation->machine, pressed, found)) {
        found->kind = GF_FOUND_LOADING;
        return true;
    }
    gf_finding_free(found);
    bool is_judged = confirmation->candidate->kind == GF_FOUND_SUSPICION;
    gf_shrink(moves, frames_to_reproduce, confirmation, is_judged ? JUDGED_SHRINK_TRIES : SHRINK_TRIES);
    confirmation->explains = true;
    return reproduce(confirmation, *moves, found);
}

typedef struct {
    const GfSearchDesc *desc;
    const GfFinding *candidates;
} Batch;

/* The answer is the finding, or empty if it did not happen again. */
static bool confirm_on_copy(GfMachine *copy, int index, void *user, GByteArray *answer, GfError *error) {
    (void)error;
    const Batch *batch = user;
    const GfFinding *candidate = &batch->candidates[index];
    Confirmation confirmation = {copy, batch->desc, .candidate = candidate};
    GfMove *moves = NULL;
    gf_moves_append(&moves, candidate->moves, 0, GF_MAX(candidate->frame - gf_frame(copy), 0));
    GfFinding found;
    if (confirm_and_shrink(&confirmation, &moves, &found)) {
        gf_finding_pack(answer, &found);
        gf_finding_free(&found);
    }
    arrfree(moves);
    return true;
}

static void insert_by_kind(GfFinding **findings, GfFinding finding) {
    ptrdiff_t at = arrlen(*findings);
    while (at > 0 && (*findings)[at - 1].kind > finding.kind)
        at--;
    arrins(*findings, at, finding);
}

static bool confirm_all(GfMachine *machine, const GfSearchDesc *desc, const GfFinding *candidates, int count,
                        GfExploration *found, GfError *error) {
    g_autoptr(GPtrArray) answers =
        gf_on_copies(machine, count, desc->jobs, confirm_on_copy, &(Batch){desc, candidates}, error);
    if (!answers)
        return false;
    for (int i = 0; i < count; i++) {
        GfUnpacker in = gf_unpacker(answers->pdata[i]);
        if (in.left)
            insert_by_kind(&found->findings, gf_finding_unpack(&in));
        else if (gf_finding_is_fault(&candidates[i]))
            found->unconfirmed++;
    }
    return true;
}

static bool confirm_result(GfMachine *machine, const GfSearchDesc *desc, const GfSearchResult *result,
                           GfExploration *found, GfError *error) {
    if (!confirm_all(machine, desc, result->candidates, (int)arrlen(result->candidates), found, error))
        return false;
    if (arrlen(found->findings) && gf_finding_is_fault(&found->findings[0]))
        return true;
    return confirm_all(machine, desc, &result->slowest, 1, found, error);
}

bool gf_explore_prepare(GfMachine *machine, void *execution, GfError *error) {
    if (!gf_symbols_path(gf_machine_symbols(machine)))
        return true;
    GfTraceRequest request = {.wants = GF_TRACE_FLOW | GF_TRACE_LOAD};
    return gf_machine_listen(machine, &request, gf_execution_feed, execution, error);
}

static GfCoverage measure_coverage(GfMachine *machine, GfExecution *execution,
                                   const GfCountedRange *searched) {
    GfSymbols *symbols = gf_machine_symbols(machine);
    gf_execution_add(execution, searched);
    GfCountedRange *ran = gf_execution_take(execution, symbols);
    GfCoverage coverage = gf_coverage_measure(symbols, ran, GF_ALL_CODE);
    arrfree(ran);
    return coverage;
}

void gf_exploration_free(GfExploration *found) {
    gf_findings_free(found->findings);
    gf_coverage_clear(&found->coverage);
}

bool gf_explore(GfMachine *machine, const GfSearchDesc *desc, GfExecution *execution, GfExploration *found,
                GfError *error) {
    *found = (GfExploration){0};
    if (!go_to_start(machine, desc, error))
        return false;
    gf_machine_unlisten(machine, gf_execution_feed, execution);
    found->first_frame = gf_frame(machine) + 1;
    GfSearchResult result;
    if (!gf_guided_search(machine, desc, &result, error))
        return false;
    found->branches = result.branches;
    found->coverage = measure_coverage(machine, execution, result.ran);
    bool confirmed = confirm_result(machine, desc, &result, found, error);
    gf_search_result_free(&result);
    return confirmed;
}
