#include "support.h"

#include "base/memory.h"
#include "starter/pacing.h"

static const GfConsole console = {
    .name = "the test's console",
    .buttons = (const char *const[]){"up", "down", "left", "right", "a", "b", NULL},
};

static void add_frames(int **frames, int first, int last, int step) {
    for (int frame = first; frame <= last; frame += step)
        arrput(*frames, frame);
}

static void add_function(GfPace *pace, const char *name, int first, int last) {
    GfCalledFunction function = {.name = name};
    add_frames(&function.frames, first, last, 1);
    arrput(pace->functions, function);
}

/* Frees the pace. */
static void assert_paced_as(GfPace *pace, const char *input, int to, const char *expected) {
    g_auto(GfReplay) replay = {0};
    assert_ok(gf_replay_parse(&console, input, "input", &replay, &last_error));
    GfStep *steps = gf_paced_steps(pace, replay.frames, 0, to);
    GF_AUTO char *text = gf_steps_text(&console, steps);
    assert_string_equal(text, expected);
    arrfree(steps);
    gf_pace_free(pace);
}

UNIT(a_game_at_half_rate_is_counted_in_its_ticks) {
    GfPace pace = {0};
    add_frames(&pace.ticks, 1, 200, 2);
    assert_paced_as(&pace, "a@21-28", 100,
                    "  m:tick(10)\n  m:hold(\"a\")\n  m:tick(4)\n  m:release(\"a\")\n  m:tick(36)\n");
}

UNIT(a_screen_that_never_waits_is_counted_in_frames) {
    GfPace pace = {0};
    add_frames(&pace.ticks, 1, 10, 1);
    add_frames(&pace.ticks, 61, 200, 1);
    assert_paced_as(
        &pace, "a@51-58", 100,
        "  m:tick(9)\n  m:run(41)\n  m:hold(\"a\")\n  m:run(8)\n  m:release(\"a\")\n  m:tick(40)\n");
}

UNIT(the_count_starts_afresh_at_the_last_scene_to_begin) {
    GfPace pace = {0};
    add_frames(&pace.ticks, 1, 200, 1);
    add_function(&pace, "music", 1, 200);
    add_function(&pace, "unpack", 5, 39);
    add_function(&pace, "title", 40, 200);
    add_function(&pace, "draw_logo", 40, 200);
    add_function(&pace, "chime", 90, 90);
    assert_paced_as(&pace, "", 100, "  m:run_until_call(\"title\", 1900)\n  m:tick(60)\n");
}

UNIT(a_press_is_held_until_a_scene_that_begins_during_it) {
    GfPace pace = {0};
    add_frames(&pace.ticks, 1, 200, 1);
    add_function(&pace, "music", 1, 200);
    add_function(&pace, "level", 54, 200);
    assert_paced_as(&pace, "a@51-58", 100,
                    "  m:run_until_call(\"music\", 1900)\n  m:tick(49)\n  m:hold(\"a\")\n"
                    "  m:run_until_call(\"level\", 1900)\n  m:release(\"a\")\n  m:tick(46)\n");
}

/* Plays steps on a console whose every frame is a tick, or has none. */
static GfSpan *spans_of(const GfStep *steps, int *frame) {
    GfSpan *flat = NULL;
    GfInput held = {0};
    for (ptrdiff_t i = 0; i < arrlen(steps); i++) {
        if (steps[i].kind == GF_STEP_HOLD)
            held = gf_input_with(held, steps[i].buttons);
        if (steps[i].kind == GF_STEP_RELEASE)
            held = gf_input_without(held, steps[i].buttons);
        if (steps[i].count > 0)
            gf_spans_extend(&flat, (GfSpan){held, *frame + 1, *frame + steps[i].count});
        *frame += steps[i].count;
    }
    return flat;
}

UNIT(any_input_comes_back_from_its_steps) {
    enum { FRAMES = 300 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 200; round++) {
        GfPace pace = {0};
        if (round % 2)
            add_frames(&pace.ticks, 1, 2 * FRAMES, 1);
        GfSpan *flat = NULL;
        for (int frame = 0, length; frame < FRAMES; frame += length) {
            length = g_rand_int_range(random, 1, 40);
            GfInput input = {.pads = {g_rand_int_range(random, 0, 4)}};
            gf_spans_extend(&flat, (GfSpan){input, frame + 1, frame + length});
        }
        GfStep *steps = gf_paced_steps(&pace, flat, 0, FRAMES);
        int frames = 0;
        GfSpan *played = spans_of(steps, &frames);
        assert_int_equal(frames, FRAMES);
        for (int frame = 1; frame <= FRAMES; frame++)
            assert_true(
                gf_input_equal(gf_spans_at(played, frame, &(int){0}), gf_spans_at(flat, frame, &(int){0})));
        arrfree(played);
        arrfree(steps);
        arrfree(flat);
        gf_pace_free(&pace);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_at_half_rate_is_counted_in_its_ticks),
        cmocka_unit_test(a_screen_that_never_waits_is_counted_in_frames),
        cmocka_unit_test(the_count_starts_afresh_at_the_last_scene_to_begin),
        cmocka_unit_test(a_press_is_held_until_a_scene_that_begins_during_it),
        cmocka_unit_test(any_input_comes_back_from_its_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
