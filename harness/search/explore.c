#include "search/explore.h"

#include "base/memory.h"
#include "base/text.h"
#include "search/copies.h"
#include "search/hunt.h"
#include "search/loading.h"
#include "search/shrink.h"

enum {
    START_UP_FRAMES = 400, /* an MSX's firmware alone takes some 230 */
    START_UP_STALLS = 6,
    REACTION_FRAMES = 4, /* for a game to act on the last input */
    SHRINK_TRIES = 300
};

typedef struct {
    GfMachine *machine;
    const GfExploreDesc *desc;
    const GfMove *moves;
    int last_frame;
    bool explains;
    const json_t *lead;
} Attempt;

static json_t *play_attempt(GfMachine *copy, int index, void *user, GfError *error) {
    (void)index;
    const Attempt *attempt = user;
    gf_machine_explain_crashes(copy, attempt->explains);
    GfTrial trial = {attempt->moves, attempt->last_frame, attempt->desc->allowed_lag, NULL};
    json_t *played = gf_trial_play(copy, &trial, error);
    GF_AUTO char *replay = gf_spans_format(gf_machine_console(copy), gf_machine_journal(copy));
    json_object_set_new(played, "replay", json_string(replay));
    return played;
}

/* The frame at which the game has finished its first loading, by a run with no input. */
static int find_start(GfMachine *machine, const GfExploreDesc *desc, GfError *error) {
    Attempt idle = {machine, desc, .last_frame = GF_MIN(desc->frames, START_UP_FRAMES)};
    json_auto_t *played = gf_on_copy(machine, play_attempt, &idle, error);
    if (!played)
        return -1;
    json_t *stalls = json_object_get(played, "findings");
    int start = 0;
    for (int judged = 0; judged < START_UP_STALLS && json_array_size(stalls); judged++) {
        size_t longest = 0, i;
        const json_t *stall;
        json_array_foreach (stalls, i, stall)
            if (gf_json_integer(stall, "length") > gf_json_integer(json_array_get(stalls, longest), "length"))
                longest = i;
        stall = json_array_get(stalls, longest);
        int length = (int)gf_json_integer(stall, "length"),
            end = (int)gf_json_integer(stall, "frame") + length;
        if (length && end > start && end < idle.last_frame && gf_lag_is_loading(machine, NULL, stall))
            start = end;
        json_array_remove(stalls, longest);
    }
    return start;
}

/* Plays the moves on a copy of the untouched machine. Gives the lead as it came about there, or NULL. */
static json_t *meet_again(Attempt attempt, const GfMove *moves) {
    GfMachine *machine = attempt.machine;
    attempt.moves = moves;
    attempt.last_frame =
        GF_MIN(gf_frame(machine) + gf_moves_length(moves) + REACTION_FRAMES, attempt.desc->frames);
    json_auto_t *played = gf_on_copy(machine, play_attempt, &attempt, &(GfError){0});
    json_t *met = NULL;
    int busy = (int)gf_json_integer(played, "busy"), frame = (int)gf_json_integer(played, "busiest");
    if (gf_json_integer(attempt.lead, "kind") != GF_FOUND_SLOWEST)
        met = json_deep_copy(gf_trial_finding(played, gf_json_string(attempt.lead, "cause")));
    else if (frame && busy >= gf_json_integer(attempt.lead, "busy"))
        met =
            json_pack("{si si so}", "kind", GF_FOUND_SLOWEST, "frame", frame, "message",
                      json_sprintf("the slowest frame is %s, busy for %s cycles (%.1f%%)", GF_GROUPED(frame),
                                   GF_GROUPED(busy), 100.0 * busy / gf_info(machine)->frame_cycles));
    json_object_set(met, "replay", json_object_get(played, "replay"));
    return met;
}

static int still_does(const GfMove *moves, void *user) {
    const Attempt *attempt = user;
    json_auto_t *met = meet_again(*attempt, moves);
    return met ? (int)gf_json_integer(met, "frame") - gf_frame(attempt->machine) : -1;
}

static bool has_buttons(const GfMove *moves) {
    return arrlen(moves) > 1 || (arrlen(moves) == 1 && !gf_input_equal(moves[0].input, (GfInput){0}));
}

/* Confirms one lead and shrinks its input. Gives the finding, or an empty object. */
static json_t *follow_lead(GfMachine *copy, int index, void *user, GfError *error) {
    (void)error;
    const Attempt *all = user;
    Attempt attempt = {copy, all->desc, .lead = json_array_get(all->lead, (size_t)index)};
    GfMove *whole = gf_moves_of_json(json_object_get(attempt.lead, "moves")), *moves = NULL;
    gf_moves_append(&moves, whole, 0, (int)gf_json_integer(attempt.lead, "frame") - gf_frame(copy));
    arrfree(whole);
    json_t *met = meet_again(attempt, moves);
    bool is_lag = met && gf_json_integer(met, "kind") == GF_FOUND_LAG;
    if (is_lag && gf_lag_is_loading(copy, has_buttons(moves) ? moves : NULL, met)) {
        json_object_set_new(met, "kind", json_integer(GF_FOUND_LOADING));
        json_object_del(met, "replay");
    } else if (met) {
        json_decref(met);
        gf_shrink(&moves, still_does, &attempt, SHRINK_TRIES);
        attempt.explains = true;
        met = meet_again(attempt, moves);
    }
    arrfree(moves);
    json_object_set(met, "run", json_object_get(attempt.lead, "run"));
    return met ? met : json_object();
}

static bool follow_leads(GfMachine *machine, const GfExploreDesc *desc, const json_t *leads,
                         GfExploration *found, GfError *error) {
    Attempt all = {machine, desc, .lead = leads};
    json_auto_t *answers =
        gf_on_copies(machine, (int)json_array_size(leads), desc->jobs, follow_lead, &all, error);
    size_t i;
    const json_t *met;
    json_array_foreach (answers, i, met) {
        GfFinding finding = {(GfFindingKind)gf_json_integer(met, "kind"), (int)gf_json_integer(met, "frame"),
                             (int)gf_json_integer(met, "run"), NULL, NULL};
        if (!finding.run) {
            found->unconfirmed += gf_json_integer(json_array_get(leads, i), "kind") != GF_FOUND_SLOWEST;
            continue;
        }
        finding.message = gf_strdup(gf_json_string(met, "message"));
        finding.replay = gf_strdup(json_string_value(json_object_get(met, "replay")));
        ptrdiff_t at = arrlen(found->findings);
        while (at > 0 && found->findings[at - 1].kind > finding.kind)
            at--;
        arrins(found->findings, at, finding);
    }
    return answers;
}

static json_t *hunt(GfMachine *copy, int index, void *user, GfError *error) {
    (void)index;
    gf_machine_explain_crashes(copy, false);
    return gf_hunt(copy, user, error);
}

static bool go_to_start(GfMachine *machine, const GfExploreDesc *desc, GfError *error) {
    int start = GF_MAX(gf_frame(machine), gf_machine_scheduled_until(machine));
    if (desc->from)
        start = GF_MAX(gf_frame(machine), desc->from - 1);
    else if (start == 0)
        start = find_start(machine, desc, error);
    if (start >= desc->frames)
        return gf_error(error, "the search would begin at frame %d, after --frames %d; raise --frames",
                        start + 1, desc->frames);
    return start >= 0 && gf_run(machine, start - gf_frame(machine), error);
}

bool gf_explore(GfMachine *machine, const GfExploreDesc *desc, GfExploration *found, GfError *error) {
    *found = (GfExploration){0};
    if (!go_to_start(machine, desc, error))
        return false;
    found->first_frame = gf_frame(machine) + 1;
    json_auto_t *hunted = gf_on_copy(machine, hunt, (void *)desc, error);
    if (!hunted)
        return false;
    found->branches = (int)gf_json_integer(hunted, "branches");
    json_t *leads = json_object_get(hunted, "leads");
    size_t last = json_array_size(leads) - 1;
    json_auto_t *slowest = json_pack("[O]", json_array_get(leads, last));
    json_array_remove(leads, last);
    if (!follow_leads(machine, desc, leads, found, error))
        return false;
    bool has_fault = arrlen(found->findings) && found->findings[0].kind < GF_FOUND_LOADING;
    return has_fault || follow_leads(machine, desc, slowest, found, error);
}

void gf_exploration_free(GfExploration *found) {
    for (ptrdiff_t i = 0; i < arrlen(found->findings); i++) {
        free(found->findings[i].message);
        free(found->findings[i].replay);
    }
    arrfree(found->findings);
}
