/* The Mega Drive's PSG: three square waves and noise, behind one port. */
#include "sound/decoder.h"

#include <stdio.h>

enum { CHANNELS = 4, LAST_TONE = 2, NOISE = 3 };
enum { LATCH = 0x80, IS_VOLUME = 0x10, SILENT = 15, WHITE_NOISE = 4, NOISE_RATE = 3 };
enum { DECIBELS_PER_STEP = 2, CLOCKS_PER_PERIOD = 32, FASTEST_NOISE_PERIOD = 16, NOISE_BITS = 16 };
static const double clocks_per_cpu_cycle = 7.0 / 15;

typedef struct {
    uint8_t latched;                         /* the last byte with LATCH set */
    uint8_t lows[CHANNELS], highs[CHANNELS]; /* of the period; for the noise, `lows` has its control bits */
    uint8_t attenuations[CHANNELS];
} Chip;

static void reset(void *state) {
    Chip *chip = state;
    for (int channel = 0; channel < CHANNELS; channel++)
        chip->attenuations[channel] = SILENT;
}

static GfWriteEffect write_register(void *state, unsigned reg, uint8_t value, bool is_state) {
    (void)reg;
    (void)is_state;
    Chip *chip = state;
    if (value & LATCH)
        chip->latched = value;
    int channel = chip->latched >> 5 & 3;
    unsigned channels = 1U << channel;
    if (chip->latched & IS_VOLUME)
        return gf_set_register(&chip->attenuations[channel], value & 0x0F, channels);
    if (channel == LAST_TONE && (chip->lows[NOISE] & NOISE_RATE) == NOISE_RATE)
        channels |= 1U << NOISE;
    if (value & LATCH || channel == NOISE)
        return gf_set_register(&chip->lows[channel], value & 0x0F, channels);
    return gf_set_register(&chip->highs[channel], value & 0x3F, channels);
}

static int period_of(const Chip *chip, int channel) {
    int rate = chip->lows[NOISE] & NOISE_RATE;
    if (channel == NOISE && rate != NOISE_RATE)
        return FASTEST_NOISE_PERIOD << rate;
    int tone = channel == NOISE ? LAST_TONE : channel;
    int period = chip->highs[tone] << 4 | chip->lows[tone];
    return period ? period : 1;
}

static GfVoice voice_of(const void *state, int channel, double cpu_hertz) {
    const Chip *chip = state;
    GfVoice voice = {.is_on = chip->attenuations[channel] != SILENT,
                     .hertz = cpu_hertz * clocks_per_cpu_cycle / CLOCKS_PER_PERIOD / period_of(chip, channel),
                     .decibels = -DECIBELS_PER_STEP * chip->attenuations[channel],
                     .instrument = "square"};
    if (channel != NOISE) {
        voice.is_on = voice.is_on && voice.hertz < GF_HIGHEST_HERTZ;
        return voice;
    }
    bool is_white = chip->lows[NOISE] & WHITE_NOISE;
    if (!is_white)
        voice.hertz /= NOISE_BITS; /* one bit goes round the shift register */
    snprintf(voice.instrument, sizeof voice.instrument, "%s", is_white ? "noise" : "pulse");
    return voice;
}

const GfChipDecoder gf_decoder_sn76489 = {
    .console = "megadrive",
    .channels = (const char *const[]){"PSG 1", "PSG 2", "PSG 3", "PSG noise", NULL},
    .state_size = sizeof(Chip),
    .reset = reset,
    .write = write_register,
    .voice = voice_of,
};
