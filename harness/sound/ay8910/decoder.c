/* The MSX's PSG: three square waves, which share one noise and one envelope. */
#include "sound/decoder.h"

#include <stdio.h>

#include "base/memory.h"

enum { CHANNELS = 3, ALL_CHANNELS = 7 };
enum { NOISE_PERIOD = 6, MIXER = 7, VOLUME = 8, ENVELOPE_PERIOD = 11, ENVELOPE_SHAPE = 13, REGISTERS = 14 };
enum { USES_ENVELOPE = 0x10, LOUDEST = 15, DECIBELS_PER_STEP = 3 };
enum { HOLD = 1, ALTERNATE = 2, ATTACK = 4, CONTINUE = 8 };
/* The chip runs at half the CPU's clock. */
enum { CYCLES_PER_PERIOD = 32, CYCLES_PER_RAMP = 512 };

static const uint8_t used_bits[REGISTERS] = {0xFF, 0x0F, 0xFF, 0x0F, 0xFF, 0x0F, 0x1F,
                                             0x3F, 0x1F, 0x1F, 0x1F, 0xFF, 0xFF, 0x0F};

static unsigned channels_of(const uint8_t *registers, unsigned reg, uint8_t value) {
    if (reg < NOISE_PERIOD)
        return 1U << reg / 2;
    if (reg == NOISE_PERIOD)
        return ~registers[MIXER] >> CHANNELS & ALL_CHANNELS;
    if (reg == MIXER) {
        unsigned flipped = registers[MIXER] ^ value;
        return (flipped | flipped >> CHANNELS) & ALL_CHANNELS;
    }
    return reg < ENVELOPE_PERIOD ? 1U << (reg - VOLUME) : ALL_CHANNELS;
}

static GfWriteEffect write_register(void *state, unsigned reg, uint8_t value, bool is_state) {
    (void)is_state;
    uint8_t *registers = state;
    if (reg >= REGISTERS)
        return (GfWriteEffect){0};
    value &= used_bits[reg];
    GfWriteEffect effect = gf_set_register(&registers[reg], value, channels_of(registers, reg, value));
    if (reg == ENVELOPE_SHAPE)
        effect.struck = ALL_CHANNELS;
    return effect;
}

static int period_at(const uint8_t *registers, int reg) {
    return GF_MAX(registers[reg + 1] << 8 | registers[reg], 1);
}

static bool ends_silent(int shape) {
    if (!(shape & CONTINUE))
        return true;
    return shape & HOLD && !(shape & ATTACK) == !(shape & ALTERNATE);
}

/* With no tone or noise to shape, an envelope that repeats is itself the wave. */
static void add_envelope(GfVoice *voice, const uint8_t *registers, double cpu_hertz) {
    int shape = registers[ENVELOPE_SHAPE];
    double ramp_seconds = CYCLES_PER_RAMP * period_at(registers, ENVELOPE_PERIOD) / cpu_hertz;
    voice->has_key = true;
    voice->seconds = ends_silent(shape) ? ramp_seconds : 0;
    if (voice->hertz > 0)
        return;
    if (shape & CONTINUE && !(shape & HOLD))
        voice->hertz = (shape & ALTERNATE ? 0.5 : 1) / ramp_seconds;
}

static GfVoice voice_of(const void *state, int channel, double cpu_hertz) {
    const uint8_t *registers = state;
    int volume = registers[VOLUME + channel], noise_period = registers[NOISE_PERIOD];
    double tone_hertz = cpu_hertz / CYCLES_PER_PERIOD / period_at(registers, 2 * channel);
    bool has_tone = !(registers[MIXER] >> channel & 1) && tone_hertz < GF_HIGHEST_HERTZ;
    bool has_noise = !(registers[MIXER] >> (CHANNELS + channel) & 1);

    GfVoice voice = {.decibels = DECIBELS_PER_STEP * (GF_MIN(volume, LOUDEST) - LOUDEST)};
    char wave[16] = "buzz", envelope[24] = "";
    if (has_tone) {
        voice.hertz = tone_hertz;
        snprintf(wave, sizeof wave, has_noise ? "square+noise%d" : "square", noise_period);
    } else if (has_noise) {
        voice.hertz = cpu_hertz / CYCLES_PER_PERIOD / GF_MAX(noise_period, 1);
        snprintf(wave, sizeof wave, "noise");
    }
    if (volume & USES_ENVELOPE) {
        add_envelope(&voice, registers, cpu_hertz);
        int shape = registers[ENVELOPE_SHAPE], period = period_at(registers, ENVELOPE_PERIOD);
        /* Where the envelope is the wave, its period is the note's pitch. */
        snprintf(envelope, sizeof envelope, has_tone || has_noise ? "/envelope%d:%d" : "/envelope%d", shape,
                 period);
    }
    voice.is_on = true;
    if (volume == 0 || voice.hertz == 0)
        voice.decibels = GF_MUTED;
    snprintf(voice.instrument, sizeof voice.instrument, "%s%s", wave, envelope);
    return voice;
}

const GfChipDecoder gf_decoder_ay8910 = {
    .console = "msx",
    .channels = (const char *const[]){"PSG A", "PSG B", "PSG C", NULL},
    .state_size = REGISTERS,
    .write = write_register,
    .voice = voice_of,
};
