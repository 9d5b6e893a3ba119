#include "search/hunt.h"

#include "base/memory.h"
#include "base/random.h"
#include "search/copies.h"
#include "search/mutate.h"

/* Runs learn from each other only between rounds, which makes the result the same for any number of jobs. */
enum { ROUND_RUNS = 16, RUN_FRAMES = 120, POINTS_FROM_RUN = 2, MOST_BRANCH_POINTS = 128, MOST_LEADS = 24 };

/* A moment to branch from. The first is where the search began. */
typedef struct {
    GfMove *moves;
    GfSnapshot *state; /* NULL where hooks rule saved states out */
    int uses;
} Point;

typedef struct {
    int point;
    GfMove *moves; /* the point's, and then the run's own */
} Run;

typedef struct {
    const GfExploreDesc *desc;
    int origin;
    GfChoices choices;
    uint64_t seed;
    Point *points;
    int known[GF_FEATURES];
    int branches;
    Run runs[ROUND_RUNS];
    int run_count, shares; /* in this round; each share of its runs is played on one copy */
    json_t *found;         /* shaped as a trial's answer, so that gf_trial_finding reads it */
    json_t *slowest;
} Hunt;

/* The less used of two, so that a new point gets its turn at once. */
static int choose_point(Hunt *hunt) {
    int count = (int)arrlen(hunt->points);
    int first = gf_random_below(&hunt->seed, count), second = gf_random_below(&hunt->seed, count);
    if (gf_random_below(&hunt->seed, 8) == 0)
        return 0;
    if (gf_random_below(&hunt->seed, 3) == 0)
        return count - 1;
    return hunt->points[first].uses < hunt->points[second].uses ? first : second;
}

static Run plan_run(Hunt *hunt, bool is_first) {
    Run run = {.point = choose_point(hunt)};
    Point *point = &hunt->points[run.point];
    point->uses++;
    int done = gf_moves_length(point->moves), left = hunt->desc->frames - hunt->origin - done;
    gf_moves_append(&run.moves, point->moves, 0, done);
    if (is_first) {
        arrput(run.moves, ((GfMove){.frames = left}));
        return run;
    }
    /* One run in eight goes on to the end, for what only time brings. */
    bool is_long = hunt->desc->is_blind || gf_random_below(&hunt->seed, 8) == 0;
    int frames = is_long ? left : GF_MIN(left, RUN_FRAMES);
    GfMove *own = gf_random_moves(&hunt->choices, done ? arrlast(point->moves).input : (GfInput){0}, frames,
                                  &hunt->seed);
    gf_moves_append(&run.moves, own, 0, frames);
    arrfree(own);
    return run;
}

static json_t *play_run(const Hunt *hunt, GfMachine *copy, const Run *run, GfError *error) {
    const GfSnapshot *state = hunt->points[run->point].state;
    if (state && !gf_snapshot_load(copy, state, error))
        return NULL;
    GfMove *rest = NULL;
    gf_moves_append(&rest, run->moves, gf_frame(copy) - hunt->origin, GF_LAST_FRAME);
    GF_AUTO int *known = gf_memdup(hunt->known, sizeof hunt->known);
    GfTrial trial = {rest, hunt->origin + gf_moves_length(run->moves), hunt->desc->allowed_lag, known};
    json_t *played = gf_trial_play(copy, &trial, error);
    arrfree(rest);
    return played;
}

static json_t *play_share(GfMachine *copy, int index, void *user, GfError *error) {
    const Hunt *hunt = user;
    json_auto_t *answers = json_array();
    for (int run = index; run < hunt->run_count; run += hunt->shares)
        if (json_array_append_new(answers, play_run(hunt, copy, &hunt->runs[run], error)) != 0)
            return NULL;
    return json_pack("{sO}", "runs", answers);
}

static void free_point(Point *point) {
    arrfree(point->moves);
    gf_snapshot_free(point->state);
}

/* Plays the run again as far as `frame`, to keep its state there. */
static bool add_point(Hunt *hunt, GfMachine *machine, const Run *run, int frame, GfError *error) {
    Point point = {0};
    const GfSnapshot *start = hunt->points[run->point].state;
    if (start) {
        if (!gf_snapshot_load(machine, start, error) ||
            !gf_moves_play(machine, run->moves, gf_frame(machine) - hunt->origin, frame - gf_frame(machine),
                           false, error))
            return error->status == GF_FAILED;
        point.state = gf_snapshot_take(machine, error);
        if (!point.state)
            return false;
    }
    gf_moves_append(&point.moves, run->moves, 0, frame - hunt->origin);
    arrput(hunt->points, point);
    return true;
}

static void drop_worn_points(Hunt *hunt) {
    while (arrlen(hunt->points) > MOST_BRANCH_POINTS) {
        ptrdiff_t worn = 1;
        for (ptrdiff_t i = 2; i < arrlen(hunt->points); i++)
            if (hunt->points[i].uses > hunt->points[worn].uses)
                worn = i;
        free_point(&hunt->points[worn]);
        arrdel(hunt->points, worn);
    }
}

static json_t *make_lead(json_t *finding, const Run *run, int number) {
    json_object_set_new(finding, "run", json_integer(number));
    json_object_set_new(finding, "moves", gf_moves_to_json(run->moves));
    return finding;
}

/* Gives the last frame that is safe to branch from. */
static int keep_leads(Hunt *hunt, const Run *run, int number, const json_t *played) {
    json_t *leads = json_object_get(hunt->found, "findings"), *finding;
    int last = hunt->desc->frames - 1;
    size_t i;
    json_array_foreach (json_object_get(played, "findings"), i, finding) {
        bool is_lag = gf_json_integer(finding, "kind") == GF_FOUND_LAG;
        if (!is_lag)
            last = GF_MIN(last, (int)gf_json_integer(finding, "frame") - 3);
        if (!gf_trial_finding(hunt->found, gf_json_string(finding, "cause")) &&
            json_array_size(leads) < (size_t)MOST_LEADS * (is_lag ? 1 : 2))
            json_array_append(leads, make_lead(finding, run, number));
    }
    if (!hunt->slowest || gf_json_integer(played, "busy") > gf_json_integer(hunt->slowest, "busy")) {
        json_decref(hunt->slowest);
        hunt->slowest =
            make_lead(json_pack("{si sO sO}", "kind", GF_FOUND_SLOWEST, "busy",
                                json_object_get(played, "busy"), "frame", json_object_get(played, "busiest")),
                      run, number);
    }
    return last;
}

static bool learn(Hunt *hunt, GfMachine *machine, const Run *run, int number, const json_t *played,
                  GfError *error) {
    int last_safe = keep_leads(hunt, run, number, played), *frames = NULL;
    size_t i;
    const json_t *news;
    json_array_foreach (json_object_get(played, "news"), i, news) {
        int frame = (int)json_integer_value(json_array_get(news, 0));
        json_int_t feature = json_integer_value(json_array_get(news, 1));
        if (!gf_is_news(hunt->known[feature], frame))
            continue;
        if (frame <= last_safe && (!arrlen(frames) || arrlast(frames) != frame))
            arrput(frames, frame);
        hunt->branches += !hunt->known[feature] && feature >= GF_LOAD_FEATURES;
        /* Reaching it in half the time is news again, since that leaves a run more frames to go on with. */
        hunt->known[feature] = hunt->origin + 1 + (frame - hunt->origin) / 2;
    }
    bool ok = true;
    int start = hunt->origin + gf_moves_length(hunt->points[run->point].moves);
    for (ptrdiff_t at = GF_MAX(arrlen(frames) - POINTS_FROM_RUN, 0); ok && at < arrlen(frames); at++)
        ok = hunt->desc->is_blind || frames[at] <= start || add_point(hunt, machine, run, frames[at], error);
    arrfree(frames);
    return ok;
}

static bool play_round(Hunt *hunt, GfMachine *machine, int done, GfError *error) {
    const GfExploreDesc *desc = hunt->desc;
    hunt->run_count = GF_MIN(ROUND_RUNS, desc->runs - done);
    for (int i = 0; i < hunt->run_count; i++)
        hunt->runs[i] = plan_run(hunt, done + i == 0);
    /* Where each copy starts an emulator's process, that costs more than a run does. */
    bool reuses_copies = !desc->has_hooks && gf_machine_emulator(machine)->ops->after_fork;
    hunt->shares = reuses_copies ? GF_MIN(desc->jobs, hunt->run_count) : hunt->run_count;
    json_auto_t *answers = gf_on_copies(machine, hunt->shares, desc->jobs, play_share, hunt, error);
    bool ok = answers;
    for (int i = 0; i < hunt->run_count; i++) {
        const json_t *share = json_object_get(json_array_get(answers, (size_t)(i % hunt->shares)), "runs");
        const json_t *played = json_array_get(share, (size_t)(i / hunt->shares));
        ok = ok && learn(hunt, machine, &hunt->runs[i], done + i + 1, played, error);
        arrfree(hunt->runs[i].moves);
    }
    drop_worn_points(hunt);
    if (desc->progress)
        desc->progress(done + hunt->run_count);
    return ok;
}

json_t *gf_hunt(GfMachine *machine, const GfExploreDesc *desc, GfError *error) {
    GF_AUTO Hunt *hunt = gf_alloc(1, sizeof *hunt);
    json_auto_t *found = json_pack("{s[]}", "findings");
    hunt->desc = desc;
    hunt->origin = gf_frame(machine);
    hunt->seed = desc->seed;
    hunt->found = found;
    arrput(hunt->points, ((Point){.state = desc->has_hooks ? NULL : gf_snapshot_take(machine, error)}));
    bool ok = (desc->has_hooks || hunt->points[0].state) &&
              gf_choices_make(&hunt->choices, gf_machine_console(machine), desc->buttons, error);
    for (int done = 0; ok && done < desc->runs; done += ROUND_RUNS)
        ok = play_round(hunt, machine, done, error);

    for (ptrdiff_t i = 0; i < arrlen(hunt->points); i++)
        free_point(&hunt->points[i]);
    arrfree(hunt->points);
    gf_choices_free(&hunt->choices);
    json_t *leads = json_object_get(found, "findings");
    json_array_append_new(leads, hunt->slowest);
    return ok ? json_pack("{sO si}", "leads", leads, "branches", hunt->branches) : NULL;
}
