/* MSX-MUSIC: nine FM channels, or six and five drums. */
#include "sound/decoder.h"

#include <stdio.h>

enum { CHANNELS = 9, CHANNELS_WITH_DRUMS = 6, DRUMS = 5, ALL_CHANNELS = (1 << CHANNELS) - 1 };
enum { OWN_INSTRUMENT_SIZE = 8, RHYTHM = 0x0E, NUMBER = 0x10, KEY = 0x20, VOLUME = 0x30, REGISTERS = 0x40 };
enum { DRUMS_ON = 0x20, KEY_DOWN = 0x10, DECIBELS_PER_STEP = 3, CLOCKS_PER_SAMPLE = 72 };

static const char *const instruments[] = {
    NULL,    "violin", "guitar", "piano",       "flute",      "clarinet",   "oboe",      "trumpet",
    "organ", "horn",   "synth",  "harpsichord", "vibraphone", "synth-bass", "wood-bass", "electric-guitar"};

/* In the order of their keys in RHYTHM, each drum's half of a volume register. */
static const struct {
    uint8_t reg, shift;
} drum_volumes[DRUMS] = {{0x37, 4}, {0x38, 0}, {0x38, 4}, {0x37, 0}, {0x36, 0}};

static unsigned drums_down(uint8_t rhythm) {
    return rhythm & DRUMS_ON ? (rhythm & ((1U << DRUMS) - 1)) << CHANNELS : 0;
}

static GfWriteEffect write_rhythm(uint8_t *registers, uint8_t value) {
    unsigned before = drums_down(registers[RHYTHM]), after = drums_down(value);
    unsigned displaced = (registers[RHYTHM] ^ value) & DRUMS_ON ? 7U << CHANNELS_WITH_DRUMS : 0;
    registers[RHYTHM] = value;
    return (GfWriteEffect){.changed = (before ^ after) | displaced, .struck = after & ~before};
}

static GfWriteEffect write_register(void *state, unsigned reg, uint8_t value, bool is_state) {
    (void)is_state;
    uint8_t *registers = state;
    if (reg < OWN_INSTRUMENT_SIZE)
        return gf_set_register(&registers[reg], value, ALL_CHANNELS);
    if (reg == RHYTHM)
        return write_rhythm(registers, value);
    unsigned channel = reg & 0x0F;
    if (reg < NUMBER || reg >= REGISTERS || channel >= CHANNELS)
        return (GfWriteEffect){0};
    bool is_struck = reg == KEY + channel && value & ~registers[reg] & KEY_DOWN;
    GfWriteEffect effect = gf_set_register(&registers[reg], value, 1U << channel);
    effect.struck = is_struck ? 1U << channel : 0;
    return effect;
}

static GfVoice drum_voice(const uint8_t *registers, int drum) {
    int steps = registers[drum_volumes[drum].reg] >> drum_volumes[drum].shift & 0x0F;
    /* Drivers leave a drum's key down until they next strike it, long after it has died away. */
    return (GfVoice){.has_key = true, .decibels = -DECIBELS_PER_STEP * steps, .instrument = "drum"};
}

static GfVoice voice_of(const void *state, int channel, double cpu_hertz) {
    const uint8_t *registers = state;
    if (channel >= CHANNELS)
        return drum_voice(registers, channel - CHANNELS);
    if (channel >= CHANNELS_WITH_DRUMS && registers[RHYTHM] & DRUMS_ON)
        return (GfVoice){.decibels = GF_MUTED};
    int key = registers[KEY + channel], volume = registers[VOLUME + channel];
    int number = (key & 1) << 8 | registers[NUMBER + channel], block = key >> 1 & 7;
    GfVoice voice = {.is_on = key & KEY_DOWN,
                     .has_key = true,
                     .hertz = ldexp(number * cpu_hertz / CLOCKS_PER_SAMPLE, block - 19),
                     .decibels = -DECIBELS_PER_STEP * (volume & 0x0F)};
    const char *name = instruments[volume >> 4];
    if (name)
        snprintf(voice.instrument, sizeof voice.instrument, "%s", name);
    else
        snprintf(voice.instrument, sizeof voice.instrument, "fm:%06x",
                 gf_instrument_hash(registers, OWN_INSTRUMENT_SIZE));
    return voice;
}

const GfChipDecoder gf_decoder_ym2413 = {
    .console = "msx",
    .channels = (const char *const[]){"OPLL 1", "OPLL 2", "OPLL 3", "OPLL 4", "OPLL 5", "OPLL 6", "OPLL 7",
                                      "OPLL 8", "OPLL 9", "OPLL hi-hat", "OPLL cymbal", "OPLL tom",
                                      "OPLL snare", "OPLL bass drum", NULL},
    .state_size = REGISTERS,
    .write = write_register,
    .voice = voice_of,
};
