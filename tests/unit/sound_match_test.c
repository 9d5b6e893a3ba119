/* Random tunes and samples, heard through windows that drift: what a golden forgives, and what it does not.
 */
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "sound/bands.h"
#include "sound/describe.h"
#include "sound/score_text.h"
#include "support.h"

enum { ROUNDS = 300, FRAMES = 120, MARGIN = 12, TUNE_FRAMES = FRAMES + 2 * MARGIN, CHANNELS = 3 };
enum { DRIFT = GF_DEFAULT_DRIFT };

static uint64_t seed = 1;

static int between(int least, int most) {
    return least + gf_random_below(&seed, most - least + 1);
}

/* Few pitches and short notes, so that many a note could be taken for its neighbour. */
static void compose(GfScore *tune) {
    for (int channel = 0; channel < CHANNELS; channel++) {
        int longest = between(1, 12);
        for (int frame = 1; frame <= TUNE_FRAMES; frame += between(0, 1) * between(0, 4)) {
            int length = between(1, longest), pitch = 6000 + GF_SEMITONE * between(0, 2);
            GfScoreNote note = {frame, frame + length - 1, pitch, -6, -6 - between(0, 9), between(0, 1),
                                "fm:1"};
            arrput(tune->parts[channel].notes, note);
            frame += length;
        }
    }
}

/* The window of the tune, with each channel later by its own random number of frames. */
static void hear(const GfScore *tune, int least_delay, int most_delay, GfScore *score) {
    gf_score_clear(score);
    score->frames = FRAMES;
    for (int channel = 0; channel < CHANNELS; channel++) {
        int shift = between(least_delay, most_delay) - MARGIN;
        for (ptrdiff_t i = 0; i < arrlen(tune->parts[channel].notes); i++) {
            GfScoreNote note = tune->parts[channel].notes[i];
            note.first = GF_MAX(note.first + shift, 0);
            note.last = GF_MIN(note.last + shift, FRAMES);
            if (note.last >= 0 && note.first <= FRAMES)
                arrput(score->parts[channel].notes, note);
        }
    }
}

/* NULL if they match; else to free. */
static char *summary_of(const GfScore *expected, const GfScore *actual) {
    GfScoreComparison comparison = {expected, actual, DRIFT, 400, gf_match_scores(expected, actual, DRIFT)};
    char *summary = comparison.differences ? gf_summarise_differences(&comparison) : NULL;
    arrfree(comparison.differences);
    return summary;
}

static void assert_match(const GfScore *expected, const GfScore *actual) {
    GF_AUTO char *summary = summary_of(expected, actual);
    if (summary)
        fail_msg("%s", summary);
}

static void assert_differ(const GfScore *expected, const GfScore *actual, const char *words) {
    GF_AUTO char *summary = summary_of(expected, actual);
    assert_non_null(summary);
    assert_contains(summary, words);
}

UNIT(drift_and_the_ends_of_the_window_are_forgiven) {
    for (int round = 0; round < ROUNDS; round++) {
        g_auto(GfScore) tune = {0}, expected = {0}, actual = {0};
        compose(&tune);
        hear(&tune, 0, 0, &expected);
        hear(&tune, -DRIFT, DRIFT, &actual);
        assert_match(&expected, &actual);
        assert_match(&actual, &expected);
    }
}

static void spoil(GfPart *part, int way) {
    ptrdiff_t middle = arrlen(part->notes) / 2;
    GfScoreNote *note = &part->notes[middle];
    if (way == 0)
        arrdel(part->notes, middle);
    else if (way == 1)
        note->pitch += GF_OCTAVE;
    else if (way == 2)
        note->loudest += 2;
    else
        note->instrument[0] = 'x';
}

UNIT(a_note_that_is_lost_added_or_changed_is_found_under_any_drift) {
    for (int round = 0; round < ROUNDS; round++) {
        g_auto(GfScore) tune = {0}, expected = {0}, actual = {0};
        compose(&tune);
        hear(&tune, 0, 0, &expected);
        hear(&tune, -DRIFT, DRIFT, &actual);
        spoil(&actual.parts[1], round % 4);
        assert_differ(&expected, &actual, "FM 2 ");
        assert_differ(&actual, &expected, "FM 2 ");
    }
}

UNIT(more_drift_is_named) {
    for (int delay = DRIFT + 1; delay < MARGIN; delay++) {
        g_auto(GfScore) tune = {0}, expected = {0}, actual = {0};
        compose(&tune);
        hear(&tune, 0, 0, &expected);
        hear(&tune, delay, delay, &actual);
        assert_int_equal(gf_find_delay(&expected, &actual, DRIFT), delay);
        assert_differ(&actual, &expected, "frames early: ");
    }
}

/* Bursts of noise and of tones, in frames of 300 samples; those from `gap` on for 12 frames are lost. */
static void hear_samples(uint64_t tune_seed, int delay_samples, float gain, int gap, GfScore *score) {
    enum { FRAME_SAMPLES = 300 };
    gf_score_clear(score);
    score->frames = FRAMES;
    GfBandMeter meter;
    gf_band_meter_init(&meter, 60);
    int left = 0, period = 0;
    float height = 0;
    for (int at = delay_samples - MARGIN * FRAME_SAMPLES; at < FRAMES * FRAME_SAMPLES; at++, left--) {
        if (left == 0) {
            left = 100 + gf_random_below(&tune_seed, 2000);
            period = gf_random_below(&tune_seed, 60);
            height = 0.05F * (float)(1 + gf_random_below(&tune_seed, 8));
        }
        int noise = gf_random_below(&tune_seed, 2), frame = at / FRAME_SAMPLES + 1;
        bool is_high = period < 4 ? noise : left / period % 2;
        if (at < 0)
            continue;
        if (frame < gap || frame >= gap + 12)
            *gf_band_meter_add(&meter, (uint64_t)at, 1) = gain * (is_high ? height : -height);
        if ((at + 1) % FRAME_SAMPLES == 0)
            gf_band_meter_end_frame(&meter, (uint64_t)at + 1 - FRAME_SAMPLES, (uint64_t)at + 1);
        if ((at + 1) % (GF_BLOCK_FRAMES * FRAME_SAMPLES) == 0)
            gf_band_meter_end_block(&meter, frame - GF_BLOCK_FRAMES + 1, GF_BLOCK_FRAMES,
                                    &score->parts[gf_channel_named("DAC")]);
    }
    gf_band_meter_clear(&meter);
}

UNIT(samples_may_drift_but_not_stop_or_halve) {
    for (uint64_t round = 0; round < 40; round++) {
        g_auto(GfScore) expected = {0}, actual = {0};
        int delay = between(-600, 600);
        hear_samples(round, 0, 1, -99, &expected);
        hear_samples(round, delay, 1, -99, &actual);
        assert_match(&expected, &actual);
        hear_samples(round, delay, 1, between(10, 90), &actual);
        assert_differ(&expected, &actual, "DAC ");
        hear_samples(round, delay, 0.5F, -99, &actual);
        assert_differ(&expected, &actual, "dB quieter around");
    }
}

static void parse(const char *notes, GfScore *score) {
    GF_AUTO char *text = g_strconcat("goldframe sound 1\nframes 60\n[FM 3]\n", notes, NULL);
    assert_ok(gf_score_parse(text, strlen(text), "x.sound", score, &last_error));
}

UNIT(each_difference_is_put_plainly) {
#define TUNE "12 8 A4 -6 a\n20 8 B4 -6 a\n30 8 C5 -6 a\n40 8 D5 -6 a\n"
    static const char *const cases[][3] = {
        {"12 8 A4 -6 a\n30 8 C5 0 a", "30 8 C5 0 a", "FM 3 lacks the A4 of frame 412"},
        {"", "12 8 A4 -6 a", "FM 3 has a new A4 in frame 412"},
        {"12 8 A4 -6 a", "13 8 A#4 -6 a", "FM 3 plays A#4 for the A4 of frame 412"},
        {"12 8 A4 -6 a", "12 8 A4-30 -6 a", "FM 3 plays the A4 of frame 412 30 cents flat"},
        {"12 8 A4 -6 a", "12 8 A4 -12 a", "FM 3 plays the A4 of frame 412 at -12 dB, not -6"},
        {"50 11 A4 0..-20 a", "50 11 A4 -6..-26 a", "FM 3 plays the A4 of frame 450 at -6 dB, not 0"},
        {"12 8 A4 0..-24 a", "12 8 A4 0 a", "FM 3 plays the A4 of frame 412 at 0 dB at its softest, not -24"},
        {"12 8 A4 -6 a", "0 1 B4 -6 a", "there is next to no sound: FM 3 lacks the A4 of frame 412"},
        {"12 8 A4 -6 a", "12 8 A4 -6 b", "FM 3 plays the A4 of frame 412 on b, not a"},
        {"12 8 A4 -6 a", "12 8 ~A4 -6 a", "FM 3 plays the A4 of frame 412 without its attack"},
        {"12 8 A4 -6 a", "12 20 A4 -6 a", "FM 3 holds the A4 of frame 412 for 20 frames, not 8"},
        {"0 61 A4 -6 a", "0 61 A#4 -6 a", "FM 3 plays A#4 for the A4 of frame 401"},
        {"1 1 A4 -6 a", "", "there is no sound at all: FM 3 lacks the A4 of frame 401"},
        {TUNE, "12 8 A4 -6 a",
         "all sound stops in frame 420: FM 3 lacks the B4 of frame 420; and 2 more differences"},
        {TUNE, "12 49 A4 -6 a",
         "the music stops in frame 413, with 1 note left sounding: FM 3 lacks the B4 of frame 420; and 3 "
         "more "
         "differences"},
    };
    for (size_t i = 0; i < GF_COUNT(cases); i++) {
        g_auto(GfScore) expected = {0}, actual = {0};
        parse(cases[i][0], &expected);
        parse(cases[i][1], &actual);
        GF_AUTO char *summary = summary_of(&expected, &actual);
        assert_non_null(summary);
        assert_string_equal(summary, cases[i][2]);
    }
}

UNIT(a_note_that_is_cut_or_ends_sooner_may_fade_less) {
    static const char *const cases[][2] = {{"50 11 A4 0..-20 a", "52 9 A4 0..-8 a"},
                                           {"50 11 A4 0..-20 a", "52 9 A4 -8..-20 a"},
                                           {"1 9 A4 0..-20 a", "0 8 A4 -8..-20 a"},
                                           {"0 61 A4 0..-20 a", "0 61 A4 -4..-24 a"},
                                           {"12 8 A4 0..-24 a", "12 6 A4 0..-12 a"}};
    for (size_t i = 0; i < GF_COUNT(cases); i++) {
        g_auto(GfScore) one = {0}, other = {0};
        parse(cases[i][0], &one);
        parse(cases[i][1], &other);
        assert_match(&one, &other);
        assert_match(&other, &one);
    }
}

UNIT(a_damaged_golden_is_refused_with_its_line) {
#define START "goldframe sound 1\nframes 60\n"
    static const char *const cases[][2] = {
        {"", "x.sound: it is empty"},
        {"goldframe sound 2\n", "x.sound:1: another goldframe wrote it"},
        {START "<<<<<<< HEAD\n", "x.sound:3: a channel's name should come here"},
        {START "[FM 7]\n", "x.sound:3: no chip has this channel"},
        {START "[FM 1]\n9 1 A4 0 a\n8 1 A4 0 a\n", "x.sound:5: the note's frame is out of order"},
        {START "[FM 1]\n9 53 A4 0 a\n", "length is not from 1 to 52"},
        {START "[FM 1]\n9 1 H4 0 a\n", "pitch is not like A4"},
        {START "[DAC]\n2 . . . . . .\n", "not one of 1, 4, 7"},
    };
    for (size_t i = 0; i < GF_COUNT(cases); i++) {
        GfScore score = {0};
        assert_refused(gf_score_parse(cases[i][0], strlen(cases[i][0]), "x.sound", &score, &last_error),
                       cases[i][1]);
    }
}

UNIT(every_pitch_reads_back_from_its_name) {
    for (int pitch = GF_OCTAVE, read; pitch <= GF_HIGHEST_PITCH; pitch++) {
        assert_true(gf_pitch_parse(gf_pitch_name(pitch).text, &read));
        assert_int_equal(read, pitch);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drift_and_the_ends_of_the_window_are_forgiven),
        cmocka_unit_test(a_note_that_is_lost_added_or_changed_is_found_under_any_drift),
        cmocka_unit_test(more_drift_is_named),
        cmocka_unit_test(samples_may_drift_but_not_stop_or_halve),
        cmocka_unit_test(each_difference_is_put_plainly),
        cmocka_unit_test(a_note_that_is_cut_or_ends_sooner_may_fade_less),
        cmocka_unit_test(a_damaged_golden_is_refused_with_its_line),
        cmocka_unit_test(every_pitch_reads_back_from_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
