/* A scale on each chip of each emulator: the notes have the pitches that the chips' manuals give, and the
   emulator's own samples agree. */
#include <goldframe/sound.h>
#include <math.h>
#include <string.h>

#include "base/bytes.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "machine/sound.h"
#include "support.h"

enum { NOTES = 8, STEP_FRAMES = 10, NOTE_FRAMES = 8, WAV_HEADER = 44, WAV_RATE = 24, WAV_FRAME = 4 };

static const char *const names[NOTES] = {"C4", "D4", "E4", "F4", "G4", "A4", "B4", "C5"};
static const double scale[NOTES] = {261.63, 293.66, 329.63, 349.23, 392.00, 440.00, 493.88, 523.25};

typedef struct {
    const char *channel;
    int volume;
    const char *instrument; /* its start; NULL for samples */
    double sample_hertz;    /* by the cycles of the loop, or the timer, that plays them */
} Voice;

static GfMachine *machine;
static GfSound *sound;

static int close_machine(void **state __attribute__((unused))) {
    gf_sound_free(g_steal_pointer(&sound));
    gf_close(g_steal_pointer(&machine));
    return 0;
}

static bool has_started(GfMachine *running, void *user __attribute__((unused)), GfError *error) {
    int64_t flag = 0, voice = 0;
    gf_get(running, "has_started", GF_U8, &flag, error);
    gf_get(running, "voice", GF_U8, &voice, error);
    return flag == 1 && voice == 1;
}

static void listen_to(int voice) {
    assert_ok(gf_set(machine, "voice", GF_U8, 0, &last_error));
    assert_ok(gf_run(machine, 3, &last_error));
    assert_ok(gf_set(machine, "voice", GF_U8, voice, &last_error));
    gf_sound_free(sound);
    sound = gf_sound_begin(machine, &last_error);
    assert_ok(sound);
    assert_ok(gf_run(machine, NOTES * STEP_FRAMES, &last_error));
    assert_ok(gf_sound_end(sound, &last_error));
}

/* Of the left speaker, under a Hann window. */
static double power_at(const uint8_t *samples, size_t count, double cycles_per_sample) {
    double real = 0, imaginary = 0;
    for (size_t i = 0; i < count; i++) {
        double value =
            (int16_t)gf_le16(&samples[i * WAV_FRAME]) * (1 - cos(2 * G_PI * (double)i / (double)count));
        real += value * cos(2 * G_PI * cycles_per_sample * (double)i);
        imaginary += value * sin(2 * G_PI * cycles_per_sample * (double)i);
    }
    return real * real + imaginary * imaginary;
}

/* In the middle of the note, its pitch must stand out from those around it and from the octave below. */
static void assert_spectrum(const uint8_t *wav, size_t size, int note, double hertz) {
    static const double other_cents[] = {-1200, -100, -40, 40, 100};
    size_t per_frame = (size - WAV_HEADER) / WAV_FRAME / (NOTES * STEP_FRAMES), count = 6 * per_frame;
    const uint8_t *samples = wav + WAV_HEADER + (size_t)(note * STEP_FRAMES + 1) * per_frame * WAV_FRAME;
    double rate = gf_le32(wav + WAV_RATE), power = power_at(samples, count, hertz / rate);
    assert_in_range(lround(rate / (double)per_frame), 59, 61);
    assert_true(sqrt(power) / (double)count > 20);
    for (size_t i = 0; i < GF_COUNT(other_cents); i++)
        if (power_at(samples, count, hertz * exp2(other_cents[i] / 1200) / rate) >= power)
            fail_msg("note %d is nearer to %.0f cents from %.1f Hz", note, other_cents[i], hertz);
}

static void assert_notes(const Voice *voice, const uint8_t *wav, size_t size) {
    size_t count;
    const GfNote *notes = gf_sound_notes(sound, &count);
    assert_int_equal(count, NOTES);
    for (int i = 0; i < NOTES; i++) {
        assert_string_equal(notes[i].channel, voice->channel);
        assert_string_equal(notes[i].pitch, names[i]);
        assert_true(fabs(1200 * log2(notes[i].hertz / scale[i])) < 8);
        assert_int_equal(notes[i].frame, sound->frames_before + 1 + i * STEP_FRAMES);
        assert_int_equal(notes[i].length, NOTE_FRAMES);
        assert_int_equal(notes[i].volume, voice->volume);
        assert_true(g_str_has_prefix(notes[i].instrument, voice->instrument));
        assert_spectrum(wav, size, i, notes[i].hertz);
    }
}

/* A square wave of half the full height has a fundamental of -3.9 dB. */
static void assert_samples(const Voice *voice, const uint8_t *wav, size_t size) {
    enum { BAND_OF_1000_HERTZ = 3 };
    const GfScoreBlock *blocks = sound->score.parts[gf_channel_named(voice->channel)].blocks;
    assert_true(arrlen(blocks) > 20);
    const int *bands = blocks[1].decibels;
    assert_true(abs(bands[BAND_OF_1000_HERTZ] - voice->volume) <= 1);
    for (int band = 0; band < GF_BANDS; band++)
        assert_true(band == BAND_OF_1000_HERTZ || bands[band] < voice->volume - 4);
    assert_spectrum(wav, size, 0, voice->sample_hertz);
}

static void check_voices(GfMachineDesc desc, const Voice *voices) {
    machine = gf_open(&desc, &last_error);
    assert_ok(machine);
    assert_ok(gf_run_until(machine, has_started, NULL, 600, &last_error));
    for (const Voice *voice = voices; voice->channel; voice++) {
        listen_to((int)(voice - voices) + 1);
        const char *path = scratch_path("scale.wav");
        assert_ok(gf_sound_save(sound, path, &last_error));
        g_autofree char *wav = NULL;
        size_t size;
        assert_true(g_file_get_contents(path, &wav, &size, NULL));
        if (voice->instrument)
            assert_notes(voice, (uint8_t *)wav, size);
        else
            assert_samples(voice, (uint8_t *)wav, size);
    }
    listen_to(0);
    assert_true(gf_sound_is_silent(sound));
}

UNIT(the_mega_drive_plays_in_tune_from_either_cpu) {
    check_voices((GfMachineDesc){.rom = GF_ROM_DIR "/scale_md.bin"}, (const Voice[]){{"FM 3", -6, "fm:"},
                                                                                     {"PSG 1", -6, "square"},
                                                                                     {"DAC", -4, NULL, 996.5},
                                                                                     {"PSG 1", -6, "square"},
                                                                                     {0}});
}

UNIT(the_gba_plays_in_tune) {
    check_voices((GfMachineDesc){.rom = GF_ROM_DIR "/scale_gba.gba"},
                 (const Voice[]){{"Square 1", 0, "square50"},
                                 {"Square 2", 0, "square50"},
                                 {"Wave", 0, "wave:"},
                                 {"FIFO A", -4, NULL, 1024},
                                 {0}});
}

static void check_msx(const char *core) {
    check_voices(
        (GfMachineDesc){.rom = GF_ROM_DIR "/scale_msx.rom",
                        .core = core,
                        .options =
                            (const char *const[]){"mapper", "KonamiSCC", "extension", "msx-music", NULL}},
        (const Voice[]){{"PSG A", -6, "square"}, {"SCC 1", 0, "wave:"}, {"OPLL 1", 0, "flute"}, {0}});
}

UNIT(openmsx_plays_in_tune) {
    check_msx(NULL);
}

UNIT(bluemsx_plays_in_tune) {
    if (!getenv("BLUEMSX_CORE"))
        skip();
    check_msx(getenv("BLUEMSX_CORE"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_mega_drive_plays_in_tune_from_either_cpu, close_machine),
        cmocka_unit_test_teardown(the_gba_plays_in_tune, close_machine),
        cmocka_unit_test_teardown(openmsx_plays_in_tune, close_machine),
        cmocka_unit_test_teardown(bluemsx_plays_in_tune, close_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
