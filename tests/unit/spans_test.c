#include "support.h"

#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "console/input.h"

static const GfConsole console = {
    .name = "the test's console",
    .buttons = (const char *const[]){"up", "down", "left", "right", "a", "b", NULL},
    .keys = (const char *const[]){"space", "", "x", "", "", "", "", "", "", "return", NULL},
};

static void assert_reads_as(const char *text, const char *clean) {
    g_auto(GfReplay) replay = {0};
    assert_ok(gf_replay_parse(&console, text, "play", &replay, &last_error));
    GF_AUTO char *written = gf_replay_format(&console, &replay);
    assert_string_equal(strchr(written, '\n') + 1, clean);
}

static void assert_is_refused(const char *text, const char *message) {
    g_auto(GfReplay) replay = {0};
    assert_refused(gf_replay_parse(&console, text, "play", &replay, &last_error), message);
}

UNIT(spans_read_the_same_however_they_are_typed) {
    const char *clean = "right@10-200\na+p2:b+key:return@50\n";
    assert_reads_as("right@10-200,a+p2:b+key:return@50", clean);
    assert_reads_as("\r\n RIGHT @ 010 - 200 \r\n\r\n# jump\r\nKey:Return + P2: B+p1:A@50, # now\r\n", clean);
    assert_reads_as("right@10-200\ra+p2:b+key:return@50\r", clean);
}

UNIT(a_bad_span_names_its_line_and_its_fault) {
    assert_is_refused("a@1\n\nrihgt@5\n", "play:3: no button \"rihgt\"; did you mean \"right\"?");
    assert_is_refused("a", "play: \"a\" has no frames");
    assert_is_refused("a@0", "they count from 1");
    assert_is_refused("a@9-3", "ends before it starts");
    assert_is_refused("a@1-", "is not a frame");
    assert_is_refused("a@99999999999999999999", "is not a frame");
    assert_is_refused("a++b@1", "no button \"\"");
    assert_is_refused("key:@1", "no key \"\"");
    assert_is_refused("space@1", "write \"key:space\"");
    assert_is_refused("# goldframe replay 2\na@1", "newer format");
}

UNIT(spans_in_ticks_keep_apart_from_those_in_frames) {
    g_auto(GfReplay) replay = {0};
    const char *typed = "RIGHT @ T10 - t200, a@7\r\n After  start level \r\nb@t3";
    assert_ok(gf_replay_parse(&console, typed, "play", &replay, &last_error));
    GF_AUTO char *written = gf_replay_format(&console, &replay);
    assert_string_equal(strchr(written, '\n') + 1, "a@7\nafter start level\nright@t10-200\nb@t3\n");
    assert_refused(gf_replay_parse(&console, "after main", "play", &replay, &last_error), "only one start");
    assert_is_refused("a@t0", "is not a tick");
    assert_is_refused("a@5-t9", "is not a frame");
}

UNIT(flat_spans_hold_what_the_spans_add_up_to) {
    enum { FRAMES = 60 };
    uint64_t seed = 3;
    for (int round = 0; round < 300; round++) {
        GfSpan *spans = NULL;
        GfInput expected[2 * FRAMES] = {0};
        for (int i = gf_random_below(&seed, 8); i > 0; i--) {
            GfSpan span = {.first = 1 + gf_random_below(&seed, FRAMES)};
            span.last = span.first + gf_random_below(&seed, 20);
            span.input.pads[gf_random_below(&seed, GF_PADS)] = 1 + gf_random_below(&seed, 63);
            span.input.keys[1] = (uint8_t)(gf_random_below(&seed, 2) << 1);
            arrput(spans, span);
            for (int frame = span.first; frame <= span.last; frame++)
                expected[frame] = gf_input_with(expected[frame], span.input);
        }
        GfSpan *flat = gf_spans_flatten(spans);
        GF_AUTO char *text = gf_spans_format(&console, flat);
        g_auto(GfReplay) again = {0};
        assert_ok(gf_replay_parse(&console, text, "play", &again, &last_error));
        assert_true(!again.ticks && !again.start);
        for (int frame = 1, last; frame < 2 * FRAMES; frame++) {
            assert_true(gf_input_equal(gf_spans_at(again.frames, frame, &last), expected[frame]));
            if (frame + 1 < 2 * FRAMES)
                assert_int_equal(last > frame, gf_input_equal(expected[frame], expected[frame + 1]));
        }
        arrfree(spans);
        arrfree(flat);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spans_read_the_same_however_they_are_typed),
        cmocka_unit_test(a_bad_span_names_its_line_and_its_fault),
        cmocka_unit_test(flat_spans_hold_what_the_spans_add_up_to),
        cmocka_unit_test(spans_in_ticks_keep_apart_from_those_in_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
