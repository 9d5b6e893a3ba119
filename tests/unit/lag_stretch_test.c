#include "support.h"

#include <glib.h>

#include "base/memory.h"
#include "base/random.h"
#include "search/lag_stretch.h"

/* A letter for each frame: `.` keeps pace, `T` begins a tick and lags, and `x` lags on. Gives an stb_ds
 * array. */
static GfLagStretch *join(const char *frames, int allowed) {
    GfLagJoiner joiner = {.allowed = allowed};
    GfLagStretch *stretches = NULL;
    for (int i = 0; frames[i] || gf_lag_open_since(&joiner); i += frames[i] != 0) {
        GfLagStretch ended = frames[i] ? gf_lag_add_frame(&joiner, i + 1, frames[i] != '.', frames[i] != 'x')
                                       : gf_lag_flush(&joiner);
        if (ended.stalls)
            arrput(stretches, ended);
    }
    return stretches;
}

static void assert_joins(const char *frames, int allowed, const char *expected) {
    GfLagStretch *stretches = join(frames, allowed);
    g_autoptr(GString) text = g_string_new(NULL);
    for (ptrdiff_t i = 0; i < arrlen(stretches); i++)
        g_string_append_printf(text, "[%d-%d: %d in %d]", stretches[i].first, stretches[i].last,
                               stretches[i].lag_frames, stretches[i].stalls);
    arrfree(stretches);
    assert_string_equal(text->str, expected);
}

static void late_ticks_near_each_other_are_one_stretch(void **state) {
    (void)state;
    assert_joins(".T.T.Tx.", 0, "[2-7: 4 in 3]");
    assert_joins("TTTTTTTTTTTT", 0, "[1-12: 12 in 12]");
    assert_joins("T........T", 0, "[1-10: 2 in 2]");
    assert_joins("T.........T", 0, "[1-1: 1 in 1][11-11: 1 in 1]");
}

static void a_long_stall_stands_alone_and_an_allowed_one_is_none(void **state) {
    (void)state;
    assert_joins("T.Txxxxxxxxx.T.T", 0, "[1-1: 1 in 1][3-12: 10 in 1][14-16: 2 in 2]");
    assert_joins("T.T.Tx.T.", 1, "[5-6: 2 in 1]");
}

static void each_lag_frame_is_in_one_stretch(void **state) {
    (void)state;
    for (uint64_t round = 1; round <= 200; round++) {
        uint64_t seed = round;
        char frames[200] = {0};
        int lag_frames = 0;
        for (size_t i = 0; i + 1 < sizeof frames; i++) {
            bool repeats = i > 0 && gf_random_below(&seed, 5) > 0;
            frames[i] = (char)(repeats ? frames[i - 1] : ".Tx"[gf_random_below(&seed, 3)]);
            lag_frames += frames[i] != '.';
        }
        GfLagStretch *stretches = join(frames, 0);
        for (ptrdiff_t i = 0; i < arrlen(stretches); i++) {
            assert_true(i == 0 || stretches[i - 1].last < stretches[i].first);
            lag_frames -= stretches[i].lag_frames;
        }
        arrfree(stretches);
        assert_int_equal(lag_frames, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(late_ticks_near_each_other_are_one_stretch),
        cmocka_unit_test(a_long_stall_stands_alone_and_an_allowed_one_is_none),
        cmocka_unit_test(each_lag_frame_is_in_one_stretch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
