#include "machine/hang/future.h"

#include "base/hash.h"
#include "base/image.h"
#include "machine/timeline/frames.h"

enum {
    SETTLING_FRAMES = 2, /* what a game drew just before it stopped may take these to reach the screen */
    GLANCE_FRAMES = 4,
    PRESS_FRAMES = 4,       /* the MSX's BIOS reads the keyboard in every third frame */
    LONG_PRESS_FRAMES = 30, /* for a game that seldom looks at the pad */
    LONG_HOLD_FRAMES = 130, /* for one that wants a button held for two seconds */
    LONGEST_IDLE = 150,     /* between two looks at the picture */
    LONGEST_TURN = 128      /* frames in which a loop must do again all that it has been seen to do */
};

static bool hash_picture(GfMachine *machine, uint64_t *hash) {
    const GfImage *screen = gf_machine_screen(machine, &(GfError){0});
    if (!screen)
        return false;
    *hash = gf_hash_more(0, screen->pixels, gf_image_area(screen) * sizeof *screen->pixels);
    return true;
}

static bool run(GfFuture *future, GfInput input, int frames, bool draw) {
    return gf_timeline_advance(future->machine, frames, input, draw, &(GfError){0}) == GF_FRAMES_RAN;
}

static bool has_same_video(const GfFuture *future) {
    uint64_t hash;
    if (!future->video_hash || !gf_machine_video_hash(future->machine, &hash, &(GfError){0}))
        return false;
    return hash == future->video_hash;
}

static bool run_still(GfFuture *future, GfInput input, int frames) {
    if (!run(future, input, frames, true))
        return false;
    if (has_same_video(future))
        return true;
    uint64_t hash;
    if (!hash_picture(future->machine, &hash))
        return false;
    return hash == future->picture_hash;
}

static bool idle_briefly(void *user) {
    return run_still(user, (GfInput){0}, GLANCE_FRAMES);
}

static GfInput on_both_pads(uint32_t buttons) {
    return (GfInput){.pads = {buttons, buttons}};
}

static GfInput every_button(const GfConsole *console) {
    return on_both_pads((1U << g_strv_length((char **)console->buttons)) - 1);
}

static GfInput every_key(const GfConsole *console) {
    GfInput input = {0};
    for (int key = 0; console->keys && console->keys[key]; key++)
        input.keys[key / 8] |= (uint8_t)(1 << key % 8);
    return input;
}

/* Games act on a press or on a release, so each is followed by frames with nothing held. */
static bool press(GfFuture *future, GfInput input, int frames) {
    if (!run_still(future, input, frames))
        return false;
    return run(future, (GfInput){0}, PRESS_FRAMES, false);
}

static bool press_each_button(GfFuture *future, int frames) {
    for (int button = 0; future->machine->rom->console->buttons[button]; button++)
        if (!press(future, on_both_pads(1U << button), frames))
            return false;
    return true;
}

static bool press_all(GfFuture *future, int frames) {
    const GfConsole *console = future->machine->rom->console;
    return press(future, gf_input_with(every_button(console), every_key(console)), frames);
}

bool gf_future_ignores_chord(GfFuture *future) {
    if (!press_all(future, PRESS_FRAMES))
        return false;
    return run_still(future, (GfInput){0}, 1);
}

/* One key follows another at once, and the picture is looked at after each row of the keyboard. */
bool gf_future_ignores_keys(GfFuture *future) {
    const char *const *keys = future->machine->rom->console->keys;
    for (int key = 0; keys && keys[key]; key++) {
        GfInput input = {0};
        input.keys[key / 8] = (uint8_t)(1 << key % 8);
        bool goes_on =
            key % 8 == 7 ? run_still(future, input, PRESS_FRAMES) : run(future, input, PRESS_FRAMES, false);
        if (!goes_on)
            return false;
    }
    return true;
}

static bool press_briefly(void *user) {
    if (!press_each_button(user, PRESS_FRAMES))
        return false;
    return press_all(user, PRESS_FRAMES);
}

bool gf_future_ignores_holds(GfFuture *future) {
    if (!press_each_button(future, LONG_PRESS_FRAMES))
        return false;
    return press_all(future, LONG_HOLD_FRAMES);
}

/* The loop as it is at the end, with nothing pressed. */
typedef struct {
    GfFuture *future;
    GfLoop loop;
} LastTrace;

static bool idle_until_covered(void *user) {
    LastTrace *last = user;
    for (int ran = 0; ran < LONGEST_TURN; ran += GLANCE_FRAMES) {
        if (!idle_briefly(last->future))
            return false;
        if (last->future->loop.only_waits || gf_loop_covers(&last->loop, &last->future->loop))
            break;
    }
    return true;
}

/* Code that ran only at first has been left, or answered a button. Code that runs only now is another loop.
 */
static bool is_in_same_loop(GfFuture *future) {
    LastTrace last = {.future = future, .loop.only_calls_wait = future->loop.only_calls_wait};
    bool is_same = gf_loop_trace(future->machine, idle_until_covered, &last, &last.loop);
    is_same =
        is_same && gf_loop_covers(&last.loop, &future->loop) && gf_loop_covers(&future->loop, &last.loop);
    gf_loop_free(&last.loop);
    return is_same;
}

static bool trace_presses(GfFuture *future) {
    if (future->loop.is_complete)
        return true;
    GfLoop pressed = {0};
    bool is_still = gf_loop_trace(future->machine, press_briefly, future, &pressed);
    bool is_further_out = pressed.sp > future->loop.sp;
    gf_loop_merge(&future->loop, &pressed);
    /* The glance saw only a part of a tick that takes many frames. */
    if (is_further_out) {
        gf_exits_free(&future->loop.exits);
        future->loop.exits = gf_exits_find(future->machine, future->loop.start);
    }
    gf_loop_free(&pressed);
    future->loop.is_complete = true;
    return is_still;
}

bool gf_future_ignores_buttons(GfFuture *future) {
    /* Nearly every game answers on the screen, which needs no trace to see. */
    if (!press_briefly(future))
        return false;
    if (!trace_presses(future))
        return false;
    return is_in_same_loop(future);
}

typedef struct {
    GfFuture *future;
    int goal;
} Idling;

static bool idle_until_goal(void *user) {
    const Idling *idling = user;
    const GfMachine *machine = idling->future->machine;
    while (machine->frame < idling->goal)
        if (!run_still(idling->future, (GfInput){0}, GF_MIN(idling->goal - machine->frame, LONGEST_IDLE)))
            return false;
    return true;
}

/* Tracing is slow on openMSX, so these frames show only their picture. */
bool gf_future_lasts_until(GfFuture *future, int goal) {
    if (!idle_until_goal(&(Idling){future, goal}))
        return false;
    return is_in_same_loop(future);
}

bool gf_future_stays_until(GfFuture *future, int goal) {
    return gf_loop_stays_in_function(future->machine, idle_until_goal, &(Idling){future, goal},
                                     &future->loop);
}

bool gf_future_glance(GfFuture *future) {
    GfMachine *machine = future->machine;
    gf_machine_forget_future(machine);
    gf_machine_hold(machine, (GfInput){0});
    if (!run(future, (GfInput){0}, SETTLING_FRAMES, true))
        return false;
    if (!hash_picture(machine, &future->picture_hash))
        return false;
    /* A picture from openMSX costs as much as 100 frames. */
    if (!machine->checkpoints.forks_cheaply)
        gf_machine_video_hash(machine, &future->video_hash, &(GfError){0});
    if (!run_still(future, (GfInput){0}, 1))
        return false;
    if (!gf_loop_trace(machine, idle_briefly, future, &future->loop))
        return false;
    GfLoop *loop = &future->loop;
    loop->exits = gf_exits_find(machine, loop->start);
    loop->only_calls_wait = loop->ticks && loop->exits.has_condition && !loop->has_two_callees;
    loop->is_complete = gf_future_is_endless(future);
    return true;
}
