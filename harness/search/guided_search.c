#include "search/guided_search.h"

#include "base/random.h"
#include "search/copies.h"
#include "search/mutate.h"
#include "search/playthrough.h"

enum {
    /* Runs learn from each other only between rounds, so the result is the same for any number of jobs. */
    ROUND_RUNS = 16,
    RUN_FRAMES = 120,
    POINTS_FROM_RUN = 2,
    MOST_BRANCH_POINTS = 128,
    MOST_CANDIDATES = 24,     /* of each kind, so that a common kind leaves room for the others */
    FRAMES_BEFORE_FAILURE = 3 /* a branch point any closer to one could hardly avoid it */
};

/* A moment to branch from. The first is where the search began. */
typedef struct {
    GfMove *moves;
    GfSnapshot *state; /* NULL where hooks rule saved states out */
    int uses;
} Point;

typedef struct {
    int number; /* from 1 */
    int point;
    GfMove *moves; /* the point's, and then the run's own */
} Run;

typedef struct {
    const GfSearchDesc *desc;
    int origin; /* the frame at which the machine stood */
    GfChoices choices;
    uint64_t seed;
    Point *points;
    int known_from[GF_FEATURES];
    Run runs[ROUND_RUNS];
    int run_count;          /* in this round */
    int copies;             /* which take the round's runs in turn */
    GfExecution *execution; /* of all the runs */
    GfSearchResult result;
} Search;

/* Mostly the less used of two, so that a new point gets its turn at once. */
static int choose_point(Search *search) {
    int count = (int)arrlen(search->points);
    int first = gf_random_below(&search->seed, count);
    int second = gf_random_below(&search->seed, count);
    if (gf_random_below(&search->seed, 8) == 0)
        return 0;
    if (gf_random_below(&search->seed, 3) == 0)
        return count - 1;
    return search->points[first].uses < search->points[second].uses ? first : second;
}

/* One guided run in eight goes on to the end, for faults that take time to come about. */
static int choose_length(Search *search, int frames_left) {
    if (search->desc->is_unguided)
        return frames_left;
    return gf_random_below(&search->seed, 8) == 0 ? frames_left : GF_MIN(frames_left, RUN_FRAMES);
}

static Run plan_run(Search *search, int number) {
    Run run = {.number = number, .point = choose_point(search)};
    Point *point = &search->points[run.point];
    point->uses++;
    run.moves = gf_moves_copy(point->moves);
    int frames_left = search->desc->frames - search->origin - gf_moves_length(point->moves);
    /* The first run presses nothing. */
    if (number == 1) {
        arrput(run.moves, ((GfMove){.frames = frames_left}));
        return run;
    }
    int frames = choose_length(search, frames_left);
    GfInput held = arrlen(point->moves) ? arrlast(point->moves).input : (GfInput){0};
    GfMove *own = gf_random_moves(&search->choices, held, frames, &search->seed);
    gf_moves_append(&run.moves, own, 0, frames);
    arrfree(own);
    return run;
}

static bool play_run(const Search *search, GfMachine *copy, const Run *run, GByteArray *answer,
                     GfError *error) {
    const GfSnapshot *state = search->points[run->point].state;
    if (state && !gf_snapshot_load(copy, state, error))
        return false;
    GfMove *rest = NULL;
    gf_moves_append(&rest, run->moves, gf_frame(copy) - search->origin, GF_LAST_FRAME);
    GF_AUTO int *known_from = gf_memdup(search->known_from, sizeof search->known_from);
    GfPlaythrough playthrough = {rest, search->origin + gf_moves_length(run->moves),
                                 search->desc->allowed_lag, known_from, .looks_for_hang = true};
    bool played = gf_play_through(copy, &playthrough, answer, error);
    arrfree(rest);
    return played;
}

static bool play_runs_of_copy(GfMachine *copy, int index, void *user, GByteArray *answer, GfError *error) {
    const Search *search = user;
    for (int run = index; run < search->run_count; run += search->copies)
        if (!play_run(search, copy, &search->runs[run], answer, error))
            return false;
    return true;
}

static void free_point(Point *point) {
    arrfree(point->moves);
    gf_snapshot_free(point->state);
}

/* Plays the run again as far as `frame`, to keep its state there. If the game fails on the way, no point is
   added, and that is no error. */
static bool add_point(Search *search, GfMachine *machine, const Run *run, int frame, GfError *error) {
    Point point = {0};
    const GfSnapshot *start = search->points[run->point].state;
    if (start) {
        if (!gf_snapshot_load(machine, start, error))
            return false;
        int now = gf_frame(machine);
        if (!gf_moves_play(machine, run->moves, now - search->origin, frame - now, false, error))
            return error->status == GF_FAILED;
        point.state = gf_snapshot_take(machine, error);
        if (!point.state)
            return false;
    }
    gf_moves_append(&point.moves, run->moves, 0, frame - search->origin);
    arrput(search->points, point);
    return true;
}

/* The first point always stays. */
static void drop_most_used_points(Search *search) {
    while (arrlen(search->points) > MOST_BRANCH_POINTS) {
        ptrdiff_t most_used = 1;
        for (ptrdiff_t i = 2; i < arrlen(search->points); i++)
            if (search->points[i].uses > search->points[most_used].uses)
                most_used = i;
        free_point(&search->points[most_used]);
        arrdel(search->points, most_used);
    }
}

static GfFinding candidate_of(GfFinding finding, const Run *run) {
    finding.run = run->number;
    finding.moves = run->moves;
    return gf_finding_copy(&finding);
}

static int count_of_kind(const GfFinding *findings, GfFindingKind kind) {
    int count = 0;
    for (ptrdiff_t i = 0; i < arrlen(findings); i++)
        count += findings[i].kind == kind;
    return count;
}

static void keep_candidates(GfSearchResult *result, const Run *run, const GfOutcome *played) {
    for (ptrdiff_t i = 0; i < arrlen(played->findings); i++) {
        const GfFinding *finding = &played->findings[i];
        bool has_room = count_of_kind(result->candidates, finding->kind) < MOST_CANDIDATES;
        if (has_room && !gf_findings_with_cause(result->candidates, finding->cause))
            arrput(result->candidates, candidate_of(*finding, run));
    }
    if (run->number == 1 || played->slowest_busy > result->slowest.busy) {
        GfFinding slowest = {GF_FOUND_SLOWEST, played->slowest_frame, .busy = played->slowest_busy};
        gf_finding_free(&result->slowest);
        result->slowest = candidate_of(slowest, run);
    }
}

static int last_frame_to_branch_from(const Search *search, const GfOutcome *played) {
    int last = search->desc->frames - 1;
    for (ptrdiff_t i = 0; i < arrlen(played->findings); i++)
        if (played->findings[i].kind == GF_FOUND_CRASH || played->findings[i].kind == GF_FOUND_ASSERTION)
            last = GF_MIN(last, played->findings[i].frame - FRAMES_BEFORE_FAILURE);
    return last;
}

/* Gives the frames to branch from, as an stb_ds array: those that reached what no earlier run did. */
static int *learn_features(Search *search, const GfOutcome *played) {
    int last = last_frame_to_branch_from(search, played);
    int *frames = NULL;
    for (ptrdiff_t i = 0; i < arrlen(played->new_features); i++) {
        GfNewFeature reached = played->new_features[i];
        int *known_from = &search->known_from[reached.feature];
        if (!gf_feature_is_new(*known_from, reached.frame))
            continue;
        if (reached.frame <= last && (!arrlen(frames) || arrlast(frames) != reached.frame))
            arrput(frames, reached.frame);
        if (!*known_from && reached.feature >= GF_LOAD_FEATURES)
            search->result.branches++;
        /* Reaching it in half the time is new again, since that leaves a run more frames to go on with. */
        *known_from = search->origin + 1 + (reached.frame - search->origin) / 2;
    }
    return frames;
}

/* Adds points at the last few of the frames, where those lie beyond the run's own point. */
static bool add_points(Search *search, GfMachine *machine, const Run *run, const int *frames,
                       GfError *error) {
    int start = search->origin + gf_moves_length(search->points[run->point].moves);
    for (ptrdiff_t i = GF_MAX(arrlen(frames) - POINTS_FROM_RUN, 0); i < arrlen(frames); i++) {
        if (frames[i] <= start)
            continue;
        if (!add_point(search, machine, run, frames[i], error))
            return false;
    }
    return true;
}

static bool learn_from_run(Search *search, GfMachine *machine, const Run *run, GfUnpacker *answer,
                           GfError *error) {
    GfOutcome played = gf_outcome_unpack(answer);
    keep_candidates(&search->result, run, &played);
    gf_execution_add(search->execution, played.ran);
    int *frames = learn_features(search, &played);
    gf_outcome_free(&played);
    bool ok = true;
    if (!search->desc->is_unguided)
        ok = add_points(search, machine, run, frames, error);
    arrfree(frames);
    return ok;
}

static bool play_planned_runs(Search *search, GfMachine *machine, GfError *error) {
    const GfSearchDesc *desc = search->desc;
    /* Where each copy starts an emulator's process, that costs more than a run does. */
    bool is_cheap = gf_emulator_can(gf_machine_emulator(machine), GF_CAN_FORK_CHEAPLY, NULL);
    search->copies = is_cheap || desc->has_hooks ? search->run_count : GF_MIN(desc->jobs, search->run_count);
    g_autoptr(GPtrArray) answers =
        gf_on_copies(machine, search->copies, desc->jobs, play_runs_of_copy, search, error);
    if (!answers)
        return false;
    GfUnpacker readers[ROUND_RUNS];
    for (int i = 0; i < search->copies; i++)
        readers[i] = gf_unpacker(answers->pdata[i]);
    for (int i = 0; i < search->run_count; i++)
        if (!learn_from_run(search, machine, &search->runs[i], &readers[i % search->copies], error))
            return false;
    return true;
}

static bool play_round(Search *search, GfMachine *machine, int runs_done, GfError *error) {
    search->run_count = GF_MIN(ROUND_RUNS, search->desc->runs - runs_done);
    for (int i = 0; i < search->run_count; i++)
        search->runs[i] = plan_run(search, runs_done + i + 1);
    bool played = play_planned_runs(search, machine, error);
    for (int i = 0; i < search->run_count; i++)
        arrfree(search->runs[i].moves);
    drop_most_used_points(search);
    if (search->desc->progress)
        search->desc->progress(runs_done + search->run_count);
    return played;
}

static bool play_rounds(Search *search, GfMachine *machine, GfError *error) {
    const GfSearchDesc *desc = search->desc;
    Point origin = {0};
    if (!desc->has_hooks) {
        origin.state = gf_snapshot_take(machine, error);
        if (!origin.state)
            return false;
    }
    arrput(search->points, origin);
    if (!gf_choices_make(&search->choices, gf_machine_console(machine), desc->buttons, error))
        return false;
    for (int runs_done = 0; runs_done < desc->runs; runs_done += ROUND_RUNS)
        if (!play_round(search, machine, runs_done, error))
            return false;
    return true;
}

static void pack_result(GByteArray *out, const GfSearchResult *result) {
    GF_PACK(out, result->branches);
    gf_findings_pack(out, result->candidates);
    gf_finding_pack(out, &result->slowest);
    GF_PACK_ARRAY(out, result->ran);
}

static void unpack_result(GfUnpacker in, GfSearchResult *result) {
    GF_UNPACK(&in, result->branches);
    result->candidates = gf_findings_unpack(&in);
    result->slowest = gf_finding_unpack(&in);
    GF_UNPACK_ARRAY(&in, result->ran);
}

void gf_search_result_free(GfSearchResult *result) {
    gf_findings_free(result->candidates);
    gf_finding_free(&result->slowest);
    arrfree(result->ran);
}

static bool search_on_copy(GfMachine *copy, int index, void *user, GByteArray *answer, GfError *error) {
    (void)index;
    gf_machine_explain_crashes(copy, false);
    GF_AUTO Search *search = gf_alloc(1, sizeof *search);
    search->desc = user;
    search->origin = gf_frame(copy);
    search->seed = search->desc->seed;
    search->execution = gf_execution_new(false);
    bool played = play_rounds(search, copy, error);
    search->result.ran = gf_execution_take(search->execution, gf_machine_symbols(copy));
    gf_execution_free(search->execution);
    if (played)
        pack_result(answer, &search->result);

    for (ptrdiff_t i = 0; i < arrlen(search->points); i++)
        free_point(&search->points[i]);
    arrfree(search->points);
    gf_choices_free(&search->choices);
    gf_search_result_free(&search->result);
    return played;
}

bool gf_guided_search(GfMachine *machine, const GfSearchDesc *desc, GfSearchResult *result, GfError *error) {
    g_autoptr(GBytes) answer = gf_on_copy(machine, search_on_copy, (void *)desc, error);
    if (!answer)
        return false;
    unpack_result(gf_unpacker(answer), result);
    return true;
}
