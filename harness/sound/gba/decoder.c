/* The GBA's sound: the Game Boy's four channels, and two FIFOs of samples. */
#include "sound/decoder.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"

enum { SQUARE_1, SQUARE_2, WAVE, NOISE, FIFO_A, FIFO_B, TONE_CHANNELS = FIFO_A };
enum { ALL_TONES = 0x0F, ALL_CHANNELS = 0x3F };
enum {
    SWEEP = 0x60,
    WAVE_CONTROL = 0x70,
    MASTER_VOLUME = 0x80,
    SPEAKERS = 0x81,
    MIX = 0x82,
    FIFO_CONTROL = 0x83,
    POWER = 0x84,
    WAVE_RAM = 0x90,
    FIFOS = 0xA0
};
enum { TRIGGER = 0x80, USES_LENGTH = 0x40, IS_ON = 0x80, SECOND_BANK = 0x40, BOTH_BANKS = 0x20 };
enum { RISES = 0x08, SWEEPS_DOWN = 0x08, SHORT_NOISE = 0x08, THREE_QUARTERS = 0x80, LOUDEST = 15 };
enum { BANK_SIZE = 16, FIFO_SIZE = 4, NUMBER_LIMIT = 2048, CHANNEL_SIZE = 8 };
enum { SQUARE_HERTZ = 131072, WAVE_HERTZ = 65536, NOISE_HERTZ = 262144 };
enum { LENGTH_HERTZ = 256, SWEEP_HERTZ = 128, ENVELOPE_HERTZ = 64 };

/* Each channel's registers. The volume's follows the length's, and the trigger's the frequency's. */
static const struct {
    uint8_t length, frequency;
} layouts[TONE_CHANNELS] = {{0x62, 0x64}, {0x68, 0x6C}, {0x72, 0x74}, {0x78, 0x7C}};

typedef struct {
    uint8_t registers[POWER + 1];
    uint8_t wave[2 * BANK_SIZE];
    uint8_t playing;                  /* a bit for each channel that was triggered, and not switched off */
    uint8_t envelopes[TONE_CHANNELS]; /* the volume register, which takes effect at a trigger */
} Chip;

static bool has_power(const Chip *chip, int channel) {
    if (channel == WAVE)
        return chip->registers[WAVE_CONTROL] & IS_ON;
    return chip->registers[layouts[channel].length + 1] >= RISES;
}

static GfWriteEffect write_tone(Chip *chip, unsigned reg, uint8_t value, bool is_state) {
    int channel = (int)(reg - SWEEP) / CHANNEL_SIZE;
    unsigned bit = 1U << channel;
    bool has_trigger = reg == layouts[channel].frequency + 1U;
    GfWriteEffect effect =
        gf_set_register(&chip->registers[reg], has_trigger ? value & ~TRIGGER : value, bit);
    if (has_trigger && value & TRIGGER && !is_state) {
        effect.struck = bit;
        chip->playing |= bit;
    }
    if (effect.struck || is_state)
        chip->envelopes[channel] = chip->registers[layouts[channel].length + 1];
    if (!is_state && !has_power(chip, channel))
        chip->playing &= ~bit;
    return effect;
}

static GfWriteEffect write_power(Chip *chip, uint8_t value, bool is_state) {
    if (is_state)
        chip->playing = value & ALL_TONES;
    if (!(value & IS_ON)) {
        memset(&chip->registers[SWEEP], 0, MIX - SWEEP);
        chip->playing = 0;
    }
    return gf_set_register(&chip->registers[POWER], value & IS_ON, ALL_CHANNELS);
}

static GfWriteEffect write_register(void *state, unsigned reg, uint8_t value, bool is_state) {
    Chip *chip = state;
    if (reg >= WAVE_RAM && reg < FIFOS) {
        unsigned idle_bank = chip->registers[WAVE_CONTROL] & SECOND_BANK ? 0 : BANK_SIZE;
        return gf_set_register(&chip->wave[idle_bank + reg - WAVE_RAM], value, 1U << WAVE);
    }
    if (reg == POWER)
        return write_power(chip, value, is_state);
    if (reg == MIX || reg == FIFO_CONTROL)
        return gf_set_register(&chip->registers[reg], value, ALL_CHANNELS);
    if (reg < SWEEP || reg > POWER || (!chip->registers[POWER] && !is_state))
        return (GfWriteEffect){0};
    if (reg >= MASTER_VOLUME)
        return gf_set_register(&chip->registers[reg], value, ALL_TONES);
    return write_tone(chip, reg, value, is_state);
}

static GfVoice fifo_voice(const Chip *chip, int fifo) {
    bool has_speaker = chip->registers[FIFO_CONTROL] >> 4 * fifo & 3;
    bool is_full = chip->registers[MIX] >> (2 + fifo) & 1;
    if (!has_speaker || !chip->registers[POWER])
        return (GfVoice){.decibels = GF_MUTED};
    return (GfVoice){.is_on = true, .decibels = gf_decibels_of(is_full ? 1 : 0.5)};
}

/* Of the louder speaker. */
static double master_amplitude(const Chip *chip, bool has_left, bool has_right) {
    int volumes = chip->registers[MASTER_VOLUME];
    int left = has_left ? (volumes >> 4 & 7) + 1 : 0, right = has_right ? (volumes & 7) + 1 : 0;
    return ldexp(GF_MAX(left, right) / 8.0, GF_MIN(chip->registers[MIX] & 3, 2) - 2);
}

static double own_amplitude(const Chip *chip, int channel) {
    static const double wave_amplitudes[] = {0, 1, 0.5, 0.25};
    int volume = chip->registers[layouts[channel].length + 1], envelope = chip->envelopes[channel];
    if (!has_power(chip, channel))
        return 0;
    if (channel == WAVE)
        return volume & THREE_QUARTERS ? 0.75 : wave_amplitudes[volume >> 5 & 3];
    bool swells = envelope & RISES && envelope & 7;
    return swells ? 1 : (double)(envelope >> 4) / LOUDEST;
}

static int number_of(const Chip *chip, int channel) {
    const uint8_t *frequency = &chip->registers[layouts[channel].frequency];
    return (frequency[1] & 7) << 8 | frequency[0];
}

static double hertz_of(const Chip *chip, int channel) {
    if (channel == NOISE) {
        int setting = chip->registers[layouts[NOISE].frequency];
        return ldexp(NOISE_HERTZ / GF_MAX(setting & 7, 0.5), -(setting >> 4));
    }
    double steps = NUMBER_LIMIT - number_of(chip, channel);
    if (channel != WAVE)
        return SQUARE_HERTZ / steps;
    return WAVE_HERTZ / steps / (chip->registers[WAVE_CONTROL] & BOTH_BANKS ? 2 : 1);
}

/* A sweep upwards ends the note when the frequency's number overflows. */
static double seconds_to_overflow(const Chip *chip) {
    int sweep = chip->registers[SWEEP], shift = sweep & 7, step_time = sweep >> 4 & 7;
    int number = number_of(chip, SQUARE_1), steps = 1;
    if (sweep & SWEEPS_DOWN || step_time == 0 || number >> shift == 0)
        return INFINITY;
    for (number += number >> shift; number + (number >> shift) < NUMBER_LIMIT; number += number >> shift)
        steps++;
    return (double)steps * step_time / SWEEP_HERTZ;
}

static double seconds_of(const Chip *chip, int channel) {
    double seconds = channel == SQUARE_1 ? seconds_to_overflow(chip) : INFINITY;
    int length = chip->registers[layouts[channel].length], envelope = chip->envelopes[channel];
    if (chip->registers[layouts[channel].frequency + 1] & USES_LENGTH)
        seconds = fmin(seconds, (channel == WAVE ? 256.0 - length : 64.0 - length % 64) / LENGTH_HERTZ);
    if (channel != WAVE && !(envelope & RISES) && envelope & 7)
        seconds = fmin(seconds, (double)(envelope >> 4) * (envelope & 7) / ENVELOPE_HERTZ);
    return isinf(seconds) ? 0 : seconds;
}

static unsigned hash_wave(const Chip *chip) {
    int control = chip->registers[WAVE_CONTROL];
    if (control & BOTH_BANKS)
        return gf_instrument_hash(chip->wave, sizeof chip->wave);
    return gf_instrument_hash(&chip->wave[control & SECOND_BANK ? BANK_SIZE : 0], BANK_SIZE);
}

static void name_instrument(const Chip *chip, int channel, const char *speaker, GfVoice *voice) {
    static const int duties[] = {12, 25, 50, 75};
    char wave[12], sweep[10] = "", envelope[10] = "";
    if (channel == WAVE)
        snprintf(wave, sizeof wave, "wave:%06x", hash_wave(chip));
    else if (channel == NOISE)
        snprintf(wave, sizeof wave, "noise%d", number_of(chip, NOISE) & SHORT_NOISE ? 7 : 15);
    else
        snprintf(wave, sizeof wave, "square%d", duties[chip->registers[layouts[channel].length] >> 6]);
    if (channel == SQUARE_1 && chip->registers[SWEEP] & 0x70)
        snprintf(sweep, sizeof sweep, "/sweep%02x", chip->registers[SWEEP] & 0x7F);
    int setting = chip->envelopes[channel];
    if (channel != WAVE && setting & 7)
        snprintf(envelope, sizeof envelope, setting & RISES ? "/swell%d" : "/fade%d", setting & 7);
    snprintf(voice->instrument, sizeof voice->instrument, "%s%s%s%s", wave, sweep, envelope, speaker);
}

static GfVoice voice_of(const void *state, int channel, double cpu_hertz) {
    (void)cpu_hertz;
    const Chip *chip = state;
    if (channel >= FIFO_A)
        return fifo_voice(chip, channel - FIFO_A);
    int speakers = chip->registers[SPEAKERS] >> channel;
    bool has_left = speakers & 0x10, has_right = speakers & 1;
    double amplitude = own_amplitude(chip, channel) * master_amplitude(chip, has_left, has_right);
    GfVoice voice = {.is_on = chip->playing >> channel & 1,
                     .has_key = true,
                     .hertz = hertz_of(chip, channel),
                     .decibels = gf_decibels_of(amplitude),
                     .seconds = seconds_of(chip, channel)};
    if (channel != NOISE && voice.hertz >= GF_HIGHEST_HERTZ)
        voice.decibels = GF_MUTED;
    name_instrument(chip, channel, gf_speaker_suffix(has_left, has_right), &voice);
    return voice;
}

const GfChipDecoder gf_decoder_gba = {
    .console = "gba",
    .channels = (const char *const[]){"Square 1", "Square 2", "Wave", "Noise", "FIFO A", "FIFO B", NULL},
    .ports = {{FIFOS, FIFO_SIZE, FIFO_A, .is_signed = true},
              {FIFOS + FIFO_SIZE, FIFO_SIZE, FIFO_B, .is_signed = true}},
    .state_size = sizeof(Chip),
    .write = write_register,
    .voice = voice_of,
};
