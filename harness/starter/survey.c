/* The walk goes from stop to stop: it presses what leads on, or waits, and at each looks for signs of play.
   It goes on past a likely scene, since only what follows tells a menu from play, and keeps the best. */
#include "starter/survey.h"

#include <limits.h>
#include <string.h>

#include "base/memory.h"
#include "machine/hang/hang.h"
#include "starter/scene.h"

enum {
    MOST_STOPS = 36,
    MOST_STOPS_IF_SLOW = 16,
    MOST_STALE_STOPS = 9,
    NEW_SCENE_BRANCHES = 5,
    THOROUGH_EVERY = 4, /* stops in one scene */
    /* Stops in the best scene, after which nothing better is expected. */
    RETURNS_TO_PLAY = 2,
    RETURNS_TO_CONTROL = 6,
    RETURNS_TO_DEAD_END = 2, /* after which a menu's other items are tried */
    /* On the scale of a GfPress's. */
    WAIT_RELUCTANCE = 2,
    PAUSE_RELUCTANCE = 6,
    /* In frames. A wait grows with each stale stop, to outlast an intro that cannot be skipped. */
    SHORTEST_WAIT = 80,
    WAIT_GROWTH = 30
};

enum { WAIT = GF_MOST_PRESSES }; /* in place of the number of a press */

typedef struct {
    GfMachine *machine;
    const GfPictureFilter *filter;
    GfBranchSet known;
    GfImage **pictures; /* of the stops so far */
    int uses[WAIT + 1]; /* of each press, and of waiting, since the last new code */
    int stale_stops;    /* in a row, with neither new code nor a new picture */
    int stops_in_scene; /* since the last new code */
    GfPlaySigns best;
    GfSnapshot *best_start; /* or that of the first stop */
    bool came_from_best;    /* by a press */
    int returns;            /* to the best scene */
    bool is_in_best, has_tried_other_items;
} Walk;

static bool is_new_picture(const Walk *walk, const GfImage *picture) {
    static const double least_change = 0.03;
    for (ptrdiff_t i = 0; i < arrlen(walk->pictures); i++)
        if (gf_changed_share(picture, walk->pictures[i]) < least_change)
            return false;
    return true;
}

static void note_progress(Walk *walk, const GfAttempt *idle) {
    bool has_new_code = gf_branch_set_count_new(&idle->code, &walk->known) >= NEW_SCENE_BRANCHES;
    bool is_new = has_new_code || is_new_picture(walk, idle->picture);
    walk->stale_stops = is_new ? 0 : walk->stale_stops + 1;
    walk->stops_in_scene = has_new_code ? 0 : walk->stops_in_scene + 1;
    if (has_new_code)
        memset(walk->uses, 0, sizeof walk->uses);
    gf_branch_set_add(&walk->known, &idle->code);
    arrput(walk->pictures, gf_image_copy(idle->picture));
}

static bool play_move(GfMachine *machine, const GfSnapshot *start, const char *buttons, GfError *error) {
    GfInput input = {0};
    if (*buttons && !gf_input_parse(gf_machine_console(machine), buttons, &input, error))
        return false;
    if (start && !gf_snapshot_load(machine, start, error))
        return false;
    return gf_machine_advance(machine, GF_SURVEYED_MOVE_FRAMES, input, false, error);
}

/* A first test has to pass, so it must not lead into a hang. */
static bool is_healthy(const GfScene *scene, const char *buttons) {
    if (!play_move(scene->machine, scene->start, buttons, &(GfError){0}))
        return false;
    return gf_machine_check_hang(scene->machine, GF_SPEND_MACHINE, &(GfError){0});
}

static void weigh_scene(Walk *walk, GfScene *scene) {
    /* Holding each button is for a scene that lasts. */
    bool is_thorough = walk->stops_in_scene % THOROUGH_EVERY == 1 || walk->best.steering.needs_button;
    GfPlaySigns signs = gf_scene_signs(scene, is_thorough);
    bool is_same_scene = gf_signs_are_of_one_scene(&signs, &walk->best);
    /* Some menus confirm with an unusual button, or fade too slowly for an attempt to show it. */
    if (walk->came_from_best && !is_same_scene)
        walk->best.leads_on = true;
    walk->is_in_best = is_same_scene && signs.steering.outcomes > 0;
    if (gf_signs_are_better(&signs, &walk->best) && is_healthy(scene, signs.steering.buttons)) {
        walk->best = signs;
        gf_snapshot_free(walk->best_start);
        walk->best_start = scene->start;
        walk->returns = 0;
        walk->has_tried_other_items = false;
    } else if (walk->is_in_best) {
        walk->returns++;
    }
}

static bool is_over(const Walk *walk) {
    bool has_player = gf_signs_show_player(&walk->best);
    if (has_player && walk->best.pauses)
        return true;
    if (walk->returns >= (has_player ? RETURNS_TO_PLAY : RETURNS_TO_CONTROL))
        return true;
    return walk->stale_stops >= MOST_STALE_STOPS;
}

/* What is known so far: a press that has not been tried may yet do nothing, or pause. */
static int reluctance(const Walk *walk, const GfScene *scene, int press) {
    const GfPressEffect *effect = &scene->effects[press];
    if (effect->is_known && !effect->does_something)
        return INT_MAX;
    int own = gf_presses_of(gf_machine_console(walk->machine))[press].reluctance;
    return walk->uses[press] + (effect->pauses ? PAUSE_RELUCTANCE : own);
}

/* The least reluctant of the presses that do something, or WAIT. It tries no more of them than it must. */
static int choose_press(const Walk *walk, GfScene *scene) {
    const GfPress *presses = gf_presses_of(gf_machine_console(walk->machine));
    for (;;) {
        int choice = WAIT, least = WAIT_RELUCTANCE + walk->uses[WAIT] + 1;
        for (int i = 0; presses[i].buttons; i++) {
            if (reluctance(walk, scene, i) < least) {
                least = reluctance(walk, scene, i);
                choice = i;
            }
        }
        if (choice == WAIT || scene->effects[choice].is_known)
            return choice;
        gf_scene_press(scene, choice);
    }
}

/* Goes to the next stop. Fails if the game crashes on the way. */
static bool walk_on(Walk *walk, int choice) {
    GfMachine *machine = walk->machine;
    GfError error;
    if (choice == WAIT) {
        if (!gf_run(machine, SHORTEST_WAIT + WAIT_GROWTH * walk->stale_stops, &error))
            return false;
    } else {
        const char *buttons = gf_presses_of(gf_machine_console(machine))[choice].buttons;
        g_auto(GfAttempt) pressed = gf_attempt(machine, NULL, buttons, GF_PRESS_FRAMES);
        if (!pressed.picture)
            return false;
    }
    return gf_run_to_steady_picture(machine, walk->filter, &error);
}

static bool is_dead_end(const Walk *walk) {
    if (walk->has_tried_other_items || gf_signs_show_player(&walk->best))
        return false;
    return walk->is_in_best && walk->returns >= RETURNS_TO_DEAD_END;
}

static bool take_other_item(Walk *walk, GfScene *scene) {
    walk->has_tried_other_items = true;
    const char *direction = NULL;
    int press = 0;
    if (!gf_scene_find_other_item(scene, &direction, &press))
        return false;
    g_auto(GfAttempt) moved = gf_attempt(walk->machine, scene->start, direction, GF_PRESS_FRAMES);
    return moved.picture ? walk_on(walk, press) : false;
}

/* Says whether the walk goes on. */
static bool visit(Walk *walk, GfScene *scene) {
    note_progress(walk, &scene->idle);
    weigh_scene(walk, scene);
    if (is_over(walk))
        return false;
    if (is_dead_end(walk) && take_other_item(walk, scene))
        return true;
    for (;;) {
        int choice = choose_press(walk, scene);
        walk->uses[choice]++;
        walk->came_from_best = choice != WAIT && scene->start == walk->best_start;
        if (!gf_snapshot_load(walk->machine, scene->start, &(GfError){0}))
            return false;
        if (walk_on(walk, choice))
            return true;
        if (choice == WAIT)
            return false;
        scene->effects[choice].does_something = false;
    }
}

static void walk_through(Walk *walk) {
    bool is_quick = gf_machine_can(walk->machine, GF_CAN_FORK_CHEAPLY, &(GfError){0});
    bool goes_on = true;
    for (int stop = 0; goes_on && stop < (is_quick ? MOST_STOPS : MOST_STOPS_IF_SLOW); stop++) {
        GfScene scene;
        goes_on = gf_scene_open(&scene, walk->machine, &walk->known);
        if (goes_on)
            goes_on = visit(walk, &scene);
        /* The walk has taken over the best scene's state. */
        if (scene.start == walk->best_start)
            scene.start = NULL;
        gf_scene_close(&scene);
    }
}

static GfSurveyVerdict verdict_of(const Walk *walk) {
    if (!*walk->best.steering.buttons)
        return GF_FOUND_NO_CONTROL;
    /* A menu that passes for play is still left for good by its first item. */
    bool lasts = walk->best.pauses || walk->returns > 0;
    return gf_signs_show_player(&walk->best) && lasts ? GF_FOUND_PLAY : GF_FOUND_CONTROL;
}

static bool conclude(const Walk *walk, GfSurvey *survey, GfError *error) {
    survey->verdict = verdict_of(walk);
    g_strlcpy(survey->buttons, walk->best.steering.buttons, sizeof survey->buttons);
    if (!play_move(walk->machine, walk->best_start, survey->buttons, error))
        return false;
    survey->play_frame = gf_frame(walk->machine) - GF_SURVEYED_MOVE_FRAMES;
    survey->input = gf_spans_flatten(gf_machine_input_spans(walk->machine));
    return true;
}

bool gf_survey(GfMachine *machine, const GfFirmware *firmware, GfSurvey *survey, GfError *error) {
    GfPictureFilter filter = {firmware, false};
    if (!gf_run_to_first_picture(machine, &filter, error))
        return false;
    *survey = (GfSurvey){.settled = gf_frame(machine) - GF_STEADY_FRAMES};
    Walk walk = {
        .machine = machine, .filter = &filter, .best_start = gf_snapshot_take(machine, &(GfError){0})};
    gf_machine_explain_crashes(machine, false);
    /* Where no state can be saved, no button is tried. */
    if (walk.best_start)
        walk_through(&walk);
    gf_machine_explain_crashes(machine, true);
    bool concluded = conclude(&walk, survey, error);
    for (ptrdiff_t i = 0; i < arrlen(walk.pictures); i++)
        gf_image_free(walk.pictures[i]);
    arrfree(walk.pictures);
    gf_snapshot_free(walk.best_start);
    return concluded;
}
