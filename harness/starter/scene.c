#include "starter/scene.h"

#include "base/memory.h"
#include "starter/pictures.h"

enum {
    LEAST_NEW_BRANCHES = 3, /* fewer may only be those that read the button */
    NOISE_BRANCHES = 8      /* by which two looks at one scene may well differ */
};

/* A press that changes more of the picture has brought another. */
static const double most_change_in_scene = 0.1;

const GfPress *gf_presses_of(const GfConsole *console) {
    /* Those that a console lacks do nothing. */
    static const GfPress of_pad[GF_MOST_PRESSES + 1] = {
        {"start", 0, false}, {"a", 0, true},       {"c", 1, true},
        {"b", 2, true},      {"select", 4, false}, {"r", 4, false},
    };
    static const GfPress of_keyboard[GF_MOST_PRESSES + 1] = {
        {"a+key:space", 0, true}, {"key:return", 3, false}, {"key:1", 3, false},
        {"b", 4, false},          {"key:f1", 5, false},
    };
    return console->keys ? of_keyboard : of_pad;
}

bool gf_scene_open(GfScene *scene, GfMachine *machine, const GfBranchSet *known) {
    *scene = (GfScene){.machine = machine, .known = known, .start = gf_snapshot_take(machine, &(GfError){0})};
    if (scene->start)
        scene->idle = gf_attempt(machine, scene->start, NULL, 0);
    return scene->idle.picture;
}

void gf_scene_close(GfScene *scene) {
    gf_snapshot_free(scene->start);
    gf_attempt_free(&scene->idle);
}

/* A pause stops code and runs little of its own, and the same button starts that code again. The machine
   stands at the end of `pressed`. */
static bool is_pause(const GfScene *scene, const char *buttons, const GfAttempt *pressed) {
    GfBranchSet stopped = scene->idle.code;
    gf_branch_set_remove(&stopped, &pressed->code);
    int count = gf_branch_set_size(&stopped);
    if (count < NOISE_BRANCHES || count * 10 < gf_branch_set_size(&scene->idle.code))
        return false;
    if (gf_branch_set_count_new(&pressed->code, &scene->idle.code) > count)
        return false;
    g_auto(GfAttempt) again = gf_attempt(scene->machine, NULL, buttons, GF_PRESS_FRAMES);
    return again.picture && gf_branch_set_count_new(&stopped, &again.code) * 3 <= count;
}

const GfPressEffect *gf_scene_press(GfScene *scene, int press) {
    GfPressEffect *effect = &scene->effects[press];
    if (effect->is_known)
        return effect;
    effect->is_known = true;
    const GfPress *tried = &gf_presses_of(gf_machine_console(scene->machine))[press];
    g_auto(GfAttempt) pressed = gf_attempt(scene->machine, scene->start, tried->buttons, GF_PRESS_FRAMES);
    if (!pressed.picture)
        return effect;
    GfBranchSet own = pressed.code;
    gf_branch_set_remove(&own, &scene->idle.code);
    int new_branches = gf_branch_set_count_new(&own, scene->known);
    effect->new_branches = new_branches >= LEAST_NEW_BRANCHES ? new_branches : 0;
    double changed = gf_changed_share(pressed.picture, scene->idle.picture);
    effect->does_something = changed > 0 || effect->new_branches > 0;
    effect->stays = changed <= most_change_in_scene && gf_attempt_keeps_scene(&pressed, &scene->idle);
    if (effect->does_something && !tried->is_action)
        effect->pauses = is_pause(scene, tried->buttons, &pressed);
    return effect;
}

static int count_new_after(GfScene *scene, const char *direction, const char *buttons) {
    g_auto(GfAttempt) moved = gf_attempt(scene->machine, scene->start, direction, GF_PRESS_FRAMES);
    if (!moved.picture || gf_image_equal(moved.picture, scene->idle.picture))
        return 0;
    g_auto(GfAttempt) pressed = gf_attempt(scene->machine, NULL, buttons, GF_PRESS_FRAMES);
    return pressed.picture ? gf_branch_set_count_new(&pressed.code, scene->known) : 0;
}

bool gf_scene_find_other_item(GfScene *scene, const char **direction, int *press) {
    const GfConsole *console = gf_machine_console(scene->machine);
    const GfPress *presses = gf_presses_of(console);
    int most = NOISE_BRANCHES;
    for (const char *const *tried = gf_directions_of(console); *tried; tried++) {
        for (int i = 0; presses[i].buttons && presses[i].reluctance == 0; i++) {
            int count = count_new_after(scene, *tried, presses[i].buttons);
            if (count <= most)
                continue;
            most = count;
            *direction = *tried;
            *press = i;
        }
    }
    return most > NOISE_BRANCHES;
}

static GfSteering find_steering(GfScene *scene, bool is_thorough) {
    GfSteering steering = gf_try_directions(scene->machine, scene->start, &scene->idle);
    const GfPress *presses = gf_presses_of(gf_machine_console(scene->machine));
    for (int i = 0; presses[i].buttons && !*steering.buttons; i++) {
        if (presses[i].is_action && is_thorough)
            steering = gf_try_directions_with(scene->machine, scene->start, &scene->idle, presses[i].buttons);
    }
    return steering;
}

GfPlaySigns gf_scene_signs(GfScene *scene, bool is_thorough) {
    GfPlaySigns signs = {.steering = find_steering(scene, is_thorough), .idle_code = scene->idle.code};
    if (!*signs.steering.buttons)
        return signs;
    const GfPress *presses = gf_presses_of(gf_machine_console(scene->machine));
    for (int i = 0; presses[i].buttons && presses[i].reluctance == 0; i++) {
        const GfPressEffect *effect = gf_scene_press(scene, i);
        signs.pauses |= effect->pauses;
        signs.leads_on |= effect->does_something && !effect->stays && !effect->pauses;
    }
    return signs;
}

/* Each factor is a way in which play tends to differ from a menu. */
static double weight(const GfPlaySigns *signs) {
    const GfSteering *steering = &signs->steering;
    if (!*steering->buttons)
        return 0;
    double weight = steering->outcomes >= 2 ? 1 : 0.5;
    if (steering->goes_sideways)
        weight *= 1.5;
    if (steering->is_continuous)
        weight *= 2;
    if (signs->pauses || !signs->leads_on)
        weight *= 1.5;
    return weight;
}

bool gf_signs_are_of_one_scene(const GfPlaySigns *later, const GfPlaySigns *earlier) {
    int gained = gf_branch_set_count_new(&later->idle_code, &earlier->idle_code);
    int lost = gf_branch_set_count_new(&earlier->idle_code, &later->idle_code);
    return GF_MAX(gained, lost) * 3 <= gf_branch_set_size(&later->idle_code);
}

/* Play runs more code than a menu does. What both run, such as a music player, counts for neither. */
bool gf_signs_are_better(const GfPlaySigns *later, const GfPlaySigns *earlier) {
    static const double margin = 1.2;
    if (weight(later) <= weight(earlier) && gf_signs_are_of_one_scene(later, earlier))
        return false;
    int gained = gf_branch_set_count_new(&later->steering.code, &earlier->steering.code);
    int lost = gf_branch_set_count_new(&earlier->steering.code, &later->steering.code);
    return (gained + NOISE_BRANCHES) * weight(later) > (lost + NOISE_BRANCHES) * weight(earlier) * margin;
}

bool gf_signs_show_player(const GfPlaySigns *signs) {
    const GfSteering *steering = &signs->steering;
    return steering->outcomes >= 2 && steering->is_continuous && (steering->goes_sideways || signs->pauses);
}
