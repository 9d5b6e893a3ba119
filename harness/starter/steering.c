#include "starter/steering.h"

#include "base/image.h"
#include "base/memory.h"

enum { RIGHT, LEFT, DOWN, UP, DIRECTIONS };

typedef struct {
    char buttons[GF_MOVE_TEXT_SIZE];
    GfAttempt held;
    bool moves, is_continuous;
} Direction;

const char *const *gf_directions_of(const GfConsole *console) {
    static const char *const of_pad[] = {"right", "left", "down", "up", NULL};
    static const char *const of_keyboard[] = {"right+key:right", "left+key:left", "down+key:down",
                                              "up+key:up", NULL};
    return console->keys ? of_keyboard : of_pad;
}

static bool moves_something(const GfAttempt *attempt, const GfAttempt *idle) {
    if (!attempt->picture || gf_image_equal(attempt->picture, idle->picture))
        return false;
    return !gf_image_is_blank(attempt->picture) || gf_image_is_blank(idle->picture);
}

static void try_direction(Direction *direction, GfMachine *machine, const GfSnapshot *start,
                          const GfAttempt *idle, bool tries_tap) {
    direction->held = gf_attempt(machine, start, direction->buttons, GF_ATTEMPT_FRAMES);
    direction->moves = moves_something(&direction->held, idle);
    if (!direction->moves || !tries_tap)
        return;
    g_auto(GfAttempt) tapped = gf_attempt(machine, start, direction->buttons, GF_PRESS_FRAMES);
    direction->is_continuous = tapped.picture && !gf_image_equal(tapped.picture, direction->held.picture);
}

static int count_outcomes(const Direction *tried) {
    int outcomes = 0;
    for (int i = 0; i < DIRECTIONS; i++) {
        bool is_new = tried[i].moves;
        for (int earlier = 0; is_new && earlier < i; earlier++)
            is_new =
                !tried[earlier].moves || !gf_image_equal(tried[earlier].held.picture, tried[i].held.picture);
        outcomes += is_new;
    }
    return outcomes;
}

/* One that leaves the scene, as by walking into a pit, is the last choice. */
static const Direction *best_direction(const Direction *tried, const GfAttempt *idle) {
    const Direction *best = NULL;
    int best_rank = -1;
    for (int i = 0; i < DIRECTIONS; i++) {
        int rank = 2 * gf_attempt_keeps_scene(&tried[i].held, idle) + tried[i].is_continuous;
        if (tried[i].moves && rank > best_rank) {
            best = &tried[i];
            best_rank = rank;
        }
    }
    return best;
}

static GfSteering summarise(const Direction *tried, const GfAttempt *idle) {
    GfSteering steering = {.outcomes = count_outcomes(tried), .code = idle->code};
    bool all_move = tried[RIGHT].moves && tried[LEFT].moves && tried[DOWN].moves && tried[UP].moves;
    /* Where all do the same, the game only waits for any button. */
    if (steering.outcomes == 0 || (steering.outcomes == 1 && all_move))
        return (GfSteering){.code = idle->code};
    steering.goes_sideways = tried[RIGHT].moves || tried[LEFT].moves;
    for (int i = 0; i < DIRECTIONS; i++) {
        steering.is_continuous |= tried[i].is_continuous;
        if (tried[i].moves)
            gf_branch_set_add(&steering.code, &tried[i].held.code);
    }
    g_strlcpy(steering.buttons, best_direction(tried, idle)->buttons, sizeof steering.buttons);
    return steering;
}

/* `idle` has the button `with` held, if there is one. A tap would let go of that too, and so says nothing. */
static GfSteering try_all(GfMachine *machine, const GfSnapshot *start, const GfAttempt *idle,
                          const char *with) {
    Direction tried[DIRECTIONS] = {0};
    bool tries_tap = !with;
    for (int i = 0; i < DIRECTIONS; i++) {
        GF_AUTO char *buttons = g_strjoin("+", gf_directions_of(gf_machine_console(machine))[i], with, NULL);
        g_strlcpy(tried[i].buttons, buttons, sizeof tried[i].buttons);
        try_direction(&tried[i], machine, start, idle, tries_tap);
        tries_tap &= !tried[i].is_continuous;
    }
    GfSteering steering = summarise(tried, idle);
    for (int i = 0; i < DIRECTIONS; i++)
        gf_attempt_free(&tried[i].held);
    return steering;
}

GfSteering gf_try_directions(GfMachine *machine, const GfSnapshot *start, const GfAttempt *idle) {
    return try_all(machine, start, idle, NULL);
}

GfSteering gf_try_directions_with(GfMachine *machine, const GfSnapshot *start, const GfAttempt *idle,
                                  const char *button) {
    g_auto(GfAttempt) held = gf_attempt(machine, start, button, GF_ATTEMPT_FRAMES);
    if (!moves_something(&held, idle) || !gf_attempt_keeps_scene(&held, idle))
        return (GfSteering){.code = idle->code};
    GfSteering steering = try_all(machine, start, &held, button);
    steering.needs_button = steering.outcomes > 0;
    if (!*steering.buttons)
        g_strlcpy(steering.buttons, button, sizeof steering.buttons);
    return steering;
}
