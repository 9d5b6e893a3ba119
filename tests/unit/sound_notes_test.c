/* From writes to the chips to a score. */
#include <string.h>

#include "base/memory.h"
#include "sound/score_text.h"
#include "sound/transcriber.h"
#include "support.h"

/* The MSX's. */
static const GfTiming timing = {.frame_cycles = 59736, .hertz = 3579545.0 / 59736};

static GfScore score;
static GfTranscriber *transcriber;
static uint64_t now, frame_end;

static void send(GfEventKind kind, GfSoundWrite write) {
    gf_transcriber_feed(transcriber, &(GfEvent){.time = now, .kind = kind, .sound = write}, 1);
}

static void begin(void) {
    gf_score_clear(&score);
    transcriber = gf_transcriber_new(timing, &score);
    now = 1000;
    frame_end = now + (uint64_t)timing.frame_cycles;
    send(GF_EVENT_START, (GfSoundWrite){0});
}

static void set_state(GfSoundChip chip, int reg, int value) {
    send(GF_EVENT_SOUND_STATE, (GfSoundWrite){chip, 1, reg, value});
}

static void put(GfSoundChip chip, int reg, int value) {
    send(GF_EVENT_SOUND, (GfSoundWrite){chip, chip == GF_CHIP_GBA ? 2 : 1, reg, value});
}

static void run(int frames) {
    for (int i = 0; i < frames; i++) {
        now = frame_end;
        frame_end += (uint64_t)timing.frame_cycles;
        send(GF_EVENT_FRAME, (GfSoundWrite){0});
    }
}

/* `expected` is the golden from its first channel on, with no comments and with single spaces. */
static void assert_score(const char *expected) {
    gf_transcriber_finish(transcriber);
    GF_AUTO char *text = gf_score_format(&score);
    gf_score_clear(&score);
    g_autoptr(GRegex) layout =
        g_regex_new("\\A.*\\n.*\\n|^#.*\\n|^\\n|^ +| (?= )", G_REGEX_MULTILINE, 0, NULL);
    GF_AUTO char *plain = g_regex_replace_literal(layout, text, -1, 0, "", 0, NULL);
    assert_string_equal(plain, expected);
}

static void psg_tone(int period, int volume) {
    put(GF_CHIP_AY8910, 7, 0x3E);
    put(GF_CHIP_AY8910, 0, period & 0xFF);
    put(GF_CHIP_AY8910, 1, period >> 8);
    put(GF_CHIP_AY8910, 8, volume);
}

UNIT(a_note_is_whole_whatever_the_order_of_its_writes_and_a_frames_end_between_them) {
    begin();
    now = frame_end - 100;
    put(GF_CHIP_AY8910, 8, 15);
    put(GF_CHIP_AY8910, 7, 0x3E);
    put(GF_CHIP_AY8910, 0, 0xAC);
    run(1);
    put(GF_CHIP_AY8910, 1, 1);
    run(5);
    assert_score("[PSG A]\n1 6 C4-2 0 square\n");
}

UNIT(vibrato_and_decay_stay_in_a_note_and_a_slide_or_a_new_attack_begins_another) {
    static const int steps[][2] = {{254, 14}, {250, 15}, {258, 13}, {254, 12},
                                   {254, 15}, {226, 14}, {226, 0}};
    begin();
    for (size_t i = 0; i < GF_COUNT(steps); i++) {
        psg_tone(steps[i][0], steps[i][1]);
        run(2);
    }
    assert_score("[PSG A]\n1 8 A4+2 0..-9 square\n9 2 A4+2 0 square\n11 2 ~B4+4 -3 square\n");
}

UNIT(a_held_note_goes_on_through_a_new_start_and_ends_at_a_reset) {
    begin();
    for (int starts = 0; starts < 2; starts++) {
        send(GF_EVENT_START, (GfSoundWrite){0});
        set_state(GF_CHIP_YM2413, 0x30, 0x32);
        set_state(GF_CHIP_YM2413, 0x10, 0x22);
        set_state(GF_CHIP_YM2413, 0x20, 0x19);
        run(3);
    }
    send(GF_EVENT_SOUND_STATE, (GfSoundWrite){.chip = GF_CHIP_YM2413});
    run(3);
    assert_score("[OPLL 1]\n0 7 A4 -6 piano\n");
}

UNIT(a_drum_is_heard_each_time_that_it_is_struck) {
    begin();
    put(GF_CHIP_YM2413, 0x37, 0x21);
    for (int i = 0; i < 2; i++) {
        put(GF_CHIP_YM2413, 0x0E, 0x20);
        put(GF_CHIP_YM2413, 0x0E, 0x28);
        run(4);
    }
    assert_score("[OPLL snare]\n1 1 - -3 drum\n5 1 - -3 drum\n");
}

UNIT(an_envelope_ends_a_note_and_one_from_before_the_score_is_not_listed) {
    begin();
    set_state(GF_CHIP_AY8910, 7, 0x3E);
    set_state(GF_CHIP_AY8910, 0, 254);
    set_state(GF_CHIP_AY8910, 8, 0x10);
    set_state(GF_CHIP_AY8910, 12, 4); /* 1,024 steps of 512 cycles are 8.8 frames */
    run(3);
    put(GF_CHIP_AY8910, 13, 0);
    run(20);
    assert_score("[PSG A]\n4 9 A4+2 0 square/envelope0:1024\n");
}

UNIT(a_gba_note_ends_by_its_envelope_or_sweep_and_needs_a_trigger) {
    begin();
    put(GF_CHIP_GBA, 0x84, 0x80);
    put(GF_CHIP_GBA, 0x80, 0x1377);
    put(GF_CHIP_GBA, 0x82, 2);
    put(GF_CHIP_GBA, 0x68, 0x8240); /* from 8, a step down in each 2/64 s */
    put(GF_CHIP_GBA, 0x6C, 0x8000 | 1750);
    put(GF_CHIP_GBA, 0x60, 0x42); /* 1024, 1280, 1600, 2000, in steps of 4/128 s */
    put(GF_CHIP_GBA, 0x62, 0xF080);
    put(GF_CHIP_GBA, 0x64, 0x8000 | 1024);
    run(20);
    put(GF_CHIP_GBA, 0x6C, 1800);
    run(5);
    assert_score("[Square 1]\n1 6 C3-38 0 square50/sweep42\n[Square 2]\n1 15 A4-1 -5 square25/fade2/right\n");
}

static void play_fm_note(int carrier_level, int modulator_level) {
    put(GF_CHIP_YM2612, 0x28, 0x04);
    put(GF_CHIP_YM2612, 0x14C, carrier_level);
    put(GF_CHIP_YM2612, 0x140, modulator_level);
    put(GF_CHIP_YM2612, 0x28, 0xF4);
    run(2);
}

UNIT(an_fm_instrument_is_its_settings_without_its_volume) {
    begin();
    play_fm_note(0, 20);
    play_fm_note(16, 20);
    play_fm_note(16, 30);
    gf_transcriber_finish(transcriber);
    const GfScoreNote *notes = score.parts[gf_channel_named("FM 4")].notes;
    assert_int_equal(arrlen(notes), 3);
    assert_int_equal(notes[1].loudest, -12);
    assert_string_equal(notes[0].instrument, notes[1].instrument);
    assert_string_not_equal(notes[1].instrument, notes[2].instrument);
    gf_score_clear(&score);
}

static void play_two_carriers(int level, int other_level) {
    put(GF_CHIP_YM2612, 0x1B0, 4);
    put(GF_CHIP_YM2612, 0x148, other_level);
    play_fm_note(level, 20);
}

UNIT(the_balance_of_its_carriers_is_part_of_an_fm_instrument) {
    begin();
    play_two_carriers(0, 8);
    play_two_carriers(16, 24);
    play_two_carriers(16, 127);
    play_two_carriers(70, 127);
    gf_transcriber_finish(transcriber);
    const GfScoreNote *notes = score.parts[gf_channel_named("FM 4")].notes;
    assert_int_equal(arrlen(notes), 4);
    assert_string_equal(notes[0].instrument, notes[1].instrument);
    assert_string_not_equal(notes[1].instrument, notes[2].instrument);
    assert_string_equal(notes[2].instrument, notes[3].instrument);
    gf_score_clear(&score);
}

UNIT(a_long_call_takes_no_time) {
    begin();
    put(GF_CHIP_AY8910, 7, 0x3E);
    put(GF_CHIP_AY8910, 0, 254);
    run(2);
    GfEvent write = {.time = 100 * now, .kind = GF_EVENT_SOUND, .sound = {GF_CHIP_AY8910, 1, 8, 15}};
    gf_transcriber_feed_call(transcriber, &write, 1);
    run(3);
    put(GF_CHIP_AY8910, 8, 0);
    run(2);
    assert_score("[PSG A]\n3 3 A4+2 0 square\n");
}

UNIT(samples_through_a_volume_register_are_one_note) {
    begin();
    put(GF_CHIP_AY8910, 7, 0x3F);
    for (int frame = 0; frame < 10; frame++) {
        for (int i = 0; i < 130; i++, now += 450)
            put(GF_CHIP_AY8910, 8, (i * 7 + frame) % 16);
        run(1);
    }
    run(4);
    assert_score("[PSG A]\n1 9 - 0 samples\n"); /* its end is known only to a frame */
}

UNIT(a_dac_that_stands_still_or_is_switched_off_is_silent) {
    begin();
    for (int frame = 0; frame < 12; frame++) {
        put(GF_CHIP_YM2612, 0x2B, frame < 6 ? 0x80 : 0);
        for (int i = 0; i < 200; i++, now += 290)
            put(GF_CHIP_YM2612, 0x2A, frame < 6 || i & 4 ? 0x80 : 0xFF);
        run(1);
    }
    assert_score("");
}

UNIT(silence_is_not_known_without_the_state_of_the_chips) {
    begin();
    run(2);
    assert_false(gf_transcriber_finish(transcriber));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_note_is_whole_whatever_the_order_of_its_writes_and_a_frames_end_between_them),
        cmocka_unit_test(vibrato_and_decay_stay_in_a_note_and_a_slide_or_a_new_attack_begins_another),
        cmocka_unit_test(a_held_note_goes_on_through_a_new_start_and_ends_at_a_reset),
        cmocka_unit_test(a_drum_is_heard_each_time_that_it_is_struck),
        cmocka_unit_test(an_envelope_ends_a_note_and_one_from_before_the_score_is_not_listed),
        cmocka_unit_test(a_gba_note_ends_by_its_envelope_or_sweep_and_needs_a_trigger),
        cmocka_unit_test(an_fm_instrument_is_its_settings_without_its_volume),
        cmocka_unit_test(the_balance_of_its_carriers_is_part_of_an_fm_instrument),
        cmocka_unit_test(a_long_call_takes_no_time),
        cmocka_unit_test(samples_through_a_volume_register_are_one_note),
        cmocka_unit_test(a_dac_that_stands_still_or_is_switched_off_is_silent),
        cmocka_unit_test(silence_is_not_known_without_the_state_of_the_chips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
