#include "search/guided_search.h"

#include "base/interrupts.h"
#include "base/random.h"
#include "base/shared.h"
#include "search/mutate.h"
#include "search/sheet.h"

enum {
    /* Runs learn from each other only between rounds, so the result is the same for any number of jobs. */
    ROUND_RUNS = 16,
    RUN_FRAMES = 120,
    POINTS_FROM_RUN = 2,
    MOST_BRANCH_POINTS = 128,
    FRAMES_BEFORE_FAILURE = 3 /* a branch point any closer to one could hardly avoid it */
};
/* Of the time, once there is a find to shrink in the rest. */
static const double share_for_runs = 0.75;

typedef struct {
    int number; /* from 1 */
    int point;
    GfMove *moves; /* the point's, and then the run's own */
    GfChild child; /* while it is played */
    bool has_ended;
    GfOutcome played;
} Run;

typedef struct {
    const GfSearchDesc *desc;
    int origin; /* the frame at which the machine stood */
    GfChoices choices;
    uint64_t seed;
    GfPoint *points; /* the first is the origin */
    int *known_from; /* for each feature. The points share it, and it changes only while no run is played. */
    Run runs[ROUND_RUNS];
    int run_count;          /* in this round */
    int examined;           /* how many of those, from the first */
    GfExecution *execution; /* of all the runs */
    GfSearchResult *result;
} Search;

static bool must_stop(const Search *search) {
    bool has_find = gf_candidates_need_time(&search->result->candidates);
    return gf_deadline_has_passed(search->desc->deadline, has_find ? share_for_runs : 1);
}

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
    GfPoint *point = &search->points[run.point];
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

/* A GfPointTask. */
static bool play_run(GfWatcher *watcher, const GfMove *moves, GfUnpacker *question, GByteArray *answer,
                     GfError *error) {
    GfPlaythrough playthrough = {moves, gf_watcher_origin(watcher) + gf_moves_length(moves),
                                 .followed_frames = GF_SEARCH_FOLLOWED_FRAMES, .looks_for_hang = true,
                                 .takes_shot = true};
    GF_UNPACK(question, playthrough.known_from);
    return gf_play_through(watcher, &playthrough, answer, error);
}

static bool start_run(const Search *search, Run *run, GfError *error) {
    g_autoptr(GByteArray) question = g_byte_array_new();
    GF_PACK(question, search->known_from);
    return gf_point_start_task(&search->points[run->point], play_run, run->moves, question, &run->child,
                               error);
}

/* Waits a moment for one of the runs that are being played. */
static bool collect_run(Search *search, int *collected, GfError *error) {
    int sockets[ROUND_RUNS];
    for (int i = 0; i < search->run_count; i++)
        sockets[i] = search->runs[i].child.pid ? search->runs[i].child.socket : -1;
    int ready = gf_deadline_wait(search->desc->deadline, sockets, (size_t)search->run_count);
    if (ready < 0)
        return true;
    Run *run = &search->runs[ready];
    g_autoptr(GBytes) answer = gf_child_collect(&run->child, "search", error);
    ++*collected;
    if (!answer)
        return false;
    GfUnpacker in = gf_unpacker(answer);
    run->played = gf_outcome_unpack(&in);
    run->has_ended = true;
    return true;
}

/* Takes in what the next run found. That need not wait for the round's end, which a deadline may prevent. */
static bool examine_next_run(Search *search, GfError *error) {
    Run *run = &search->runs[search->examined++];
    if (!run->has_ended)
        return true;
    GfSearchResult *result = search->result;
    result->runs++;
    gf_execution_add(search->execution, run->played.ran);
    if (arrlen(run->played.shots)) {
        run->played.shots[0].run = run->number;
        gf_sheet_keep_distinct(&result->places, arrpop(run->played.shots));
    }
    GfCandidateRun origin = {run->number, run->moves, search->origin, search->points, search->desc->deadline};
    return gf_candidates_add(&result->candidates, &origin, &run->played, error);
}

/* Those that the deadline cuts short do not end. */
static bool play_planned_runs(Search *search, GfError *error) {
    bool ok = true;
    for (int started = 0, collected = 0; ok && collected < search->run_count && !must_stop(search);) {
        if (search->runs[search->examined].has_ended)
            ok = examine_next_run(search, error);
        else if (started < search->run_count && started - collected < search->desc->jobs)
            ok = start_run(search, &search->runs[started++], error);
        else
            ok = collect_run(search, &collected, error);
    }
    for (int i = 0; i < search->run_count; i++)
        gf_child_kill(&search->runs[i].child);
    /* A signal to the whole group of processes ends the points too, and what was found still counts. */
    while (search->examined < search->run_count && (ok || gf_interrupt()))
        ok = examine_next_run(search, error);
    return ok;
}

/* The first point always stays. */
static void drop_most_used_points(Search *search) {
    while (arrlen(search->points) > MOST_BRANCH_POINTS) {
        ptrdiff_t most_used = 1;
        for (ptrdiff_t i = 2; i < arrlen(search->points); i++)
            if (search->points[i].uses > search->points[most_used].uses)
                most_used = i;
        gf_point_free(&search->points[most_used]);
        arrdel(search->points, most_used);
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
            search->result->branches++;
        /* Reaching it in half the time is new again, since that leaves a run more frames to go on with. */
        *known_from = search->origin + 1 + (reached.frame - search->origin) / 2;
    }
    return frames;
}

/* Adds points at the last few of the frames, by playing the run again. */
static bool add_points(Search *search, const Run *run, const int *frames, GfError *error) {
    for (ptrdiff_t i = GF_MAX(arrlen(frames) - POINTS_FROM_RUN, 0); i < arrlen(frames) && !must_stop(search);
         i++) {
        int length = frames[i] - search->origin;
        GfPoint point;
        if (gf_point_after(gf_points_nearest(search->points, run->moves, length), run->moves, length, &point,
                           error)) {
            arrput(search->points, point);
            continue;
        }
        gf_point_free(&point);
        /* A hang is dated from before the frame in which a run finds it. */
        return error->status == GF_FAILED;
    }
    return true;
}

static bool learn_from_run(Search *search, const Run *run, GfError *error) {
    int *frames = learn_features(search, &run->played);
    bool is_last_round = search->runs[search->run_count - 1].number == search->desc->runs;
    bool ok = true;
    if (!search->desc->is_unguided && !is_last_round)
        ok = add_points(search, run, frames, error);
    arrfree(frames);
    return ok;
}

static bool play_round(Search *search, GfError *error) {
    int runs_done = search->result->runs;
    search->run_count = GF_MIN(ROUND_RUNS, search->desc->runs - runs_done);
    search->examined = 0;
    for (int i = 0; i < search->run_count; i++)
        search->runs[i] = plan_run(search, runs_done + i + 1);
    bool ok = play_planned_runs(search, error);
    for (Run *run = search->runs; run < search->runs + search->run_count; run++) {
        if (run->has_ended && (ok || gf_interrupt()))
            ok = learn_from_run(search, run, error);
        gf_outcome_free(&run->played);
        arrfree(run->moves);
    }
    drop_most_used_points(search);
    if (search->desc->progress)
        search->desc->progress(search->result->runs);
    return ok || gf_interrupt();
}

static bool play_rounds(Search *search, GfMachine *machine, GfError *error) {
    const GfSearchDesc *desc = search->desc;
    if (!gf_choices_make(&search->choices, gf_machine_console(machine), desc->buttons, error))
        return false;
    if (!gf_point_at_origin(machine, desc->allowed_lag, arraddnptr(search->points, 1), error))
        return false;
    while (search->result->runs < desc->runs && !must_stop(search))
        if (!play_round(search, error))
            return false;
    return true;
}

void gf_search_result_free(GfSearchResult *result) {
    gf_candidates_free(&result->candidates);
    gf_shots_free(result->places);
}

bool gf_guided_search(GfMachine *machine, const GfSearchDesc *desc, GfExecution *execution,
                      GfSearchResult *result, GfError *error) {
    *result = (GfSearchResult){0};
    Search search = {desc, gf_frame(machine), .seed = desc->seed, .execution = execution, .result = result};
    size_t size = GF_FEATURES * sizeof *search.known_from;
    search.known_from = gf_shared_new(size, error);
    if (!search.known_from)
        return false;
    bool played = play_rounds(&search, machine, error);
    for (ptrdiff_t i = 0; i < arrlen(search.points); i++)
        gf_point_free(&search.points[i]);
    arrfree(search.points);
    gf_choices_free(&search.choices);
    gf_shared_free(search.known_from, size);
    return played;
}
