/* The Mega Drive's FM chip: six channels of four operators, and a DAC that takes the sixth's place. */
#include "sound/decoder.h"

#include <stdio.h>

#include "base/memory.h"

enum { CHANNELS = 6, PORT_CHANNELS = 3, OPERATORS = 4, SECOND_PORT = 0x100, REGISTERS = 0x200 };
enum { SPECIAL_CHANNEL = 2, SHARED_CHANNEL = 5, DAC_CHANNEL = 6 };
enum {
    MODE = 0x27,
    KEYS = 0x28,
    DAC_DATA = 0x2A,
    DAC_ENABLE = 0x2B,
    FIRST_OPERATOR_ROW = 0x30,
    TOTAL_LEVEL = 0x40,
    FREQUENCY_LOW = 0xA0,
    FREQUENCY_HIGH = 0xA4,
    SPECIAL_FREQUENCIES = 0xA8,
    ALGORITHM = 0xB0,
    SPEAKERS = 0xB4,
    END_OF_CHANNELS = 0xB8
};
enum { ROW_SIZE = 0x10, SPECIAL_MODE = 0xC0, DAC_ON = 0x80, LEFT = 0x80, RIGHT = 0x40, LEVEL_MASK = 0x7F };
enum { CLOCKS_PER_SAMPLE = 144 };
static const double decibels_per_level = 0.75;

/* For each algorithm, the operators that are heard, in the order of their registers: 1, 3, 2, 4. */
static const uint8_t carriers[] = {0x8, 0x8, 0x8, 0x8, 0xC, 0xE, 0xE, 0xF};

typedef struct {
    uint8_t registers[REGISTERS];
    uint8_t keys[CHANNELS];            /* a bit for each operator */
    uint8_t frequency_highs[CHANNELS]; /* the register takes effect when the low byte is written */
} Chip;

static unsigned offset_of(int channel) {
    return (unsigned)(channel / PORT_CHANNELS * SECOND_PORT + channel % PORT_CHANNELS);
}

static void reset(void *state) {
    Chip *chip = state;
    for (int channel = 0; channel < CHANNELS; channel++)
        chip->registers[offset_of(channel) + SPEAKERS] = LEFT | RIGHT;
}

static GfWriteEffect write_keys(Chip *chip, uint8_t value) {
    if ((value & 3) == PORT_CHANNELS)
        return (GfWriteEffect){0};
    int channel = (value & 3) + (value & 4 ? PORT_CHANNELS : 0);
    uint8_t keys = value >> 4;
    bool is_struck = keys & ~chip->keys[channel];
    GfWriteEffect effect = gf_set_register(&chip->keys[channel], keys, 1U << channel);
    effect.struck = is_struck ? 1U << channel : 0;
    return effect;
}

static GfWriteEffect write_channel(Chip *chip, unsigned reg, uint8_t value) {
    unsigned row = reg % SECOND_PORT & ~3U;
    int channel = (int)(reg / SECOND_PORT * PORT_CHANNELS + reg % 4);
    unsigned channels = 1U << channel;
    if (row >= SPECIAL_FREQUENCIES && row < ALGORITHM)
        channels = 1U << SPECIAL_CHANNEL;
    if (row == SPEAKERS && channel == SHARED_CHANNEL)
        channels |= 1U << DAC_CHANNEL;
    GfWriteEffect effect = gf_set_register(&chip->registers[reg], value, channels);
    if (row == FREQUENCY_LOW) {
        uint8_t high = chip->registers[offset_of(channel) + FREQUENCY_HIGH];
        effect.changed |= gf_set_register(&chip->frequency_highs[channel], high, channels).changed;
    }
    return effect;
}

static GfWriteEffect write_register(void *state, unsigned reg, uint8_t value, bool is_state) {
    (void)is_state;
    Chip *chip = state;
    if (reg == KEYS)
        return write_keys(chip, value);
    if (reg == MODE)
        return gf_set_register(&chip->registers[reg], value & SPECIAL_MODE, 1U << SPECIAL_CHANNEL);
    if (reg == DAC_ENABLE)
        return gf_set_register(&chip->registers[reg], value, 1U << SHARED_CHANNEL | 1U << DAC_CHANNEL);
    unsigned in_port = reg % SECOND_PORT;
    if (reg >= REGISTERS || in_port < FIRST_OPERATOR_ROW || in_port >= END_OF_CHANNELS ||
        reg % 4 == PORT_CHANNELS)
        return (GfWriteEffect){0};
    return write_channel(chip, reg, value);
}

static bool is_carrier(const uint8_t *registers, int slot) {
    return carriers[registers[ALGORITHM] & 7] >> slot & 1;
}

static int loudest_level(const uint8_t *registers) {
    int level = LEVEL_MASK;
    for (int slot = 0; slot < OPERATORS; slot++)
        if (is_carrier(registers, slot))
            level = GF_MIN(level, registers[TOTAL_LEVEL + 4 * slot] & LEVEL_MASK);
    return level;
}

/* The loudest carrier's level is the note's volume, so the others' count from there. A driver that turns a
   note down stops each level at the softest, so none counts as farther than the volume of any audible note
   leaves room for. */
static uint8_t relative_level(const uint8_t *registers, int slot) {
    enum { FARTHEST = 47 };
    int level = registers[TOTAL_LEVEL + 4 * slot] & LEVEL_MASK;
    return (uint8_t)(is_carrier(registers, slot) ? GF_MIN(level - loudest_level(registers), FARTHEST)
                                                 : level);
}

static unsigned hash_instrument(const Chip *chip, int channel) {
    static const uint8_t used_bits[] = {0x7F, LEVEL_MASK, 0xDF, 0x9F, 0x1F, 0xFF, 0x0F};
    const uint8_t *registers = &chip->registers[offset_of(channel)];
    uint8_t settings[64];
    size_t count = 0;
    for (size_t row = 0; row < GF_COUNT(used_bits); row++) {
        size_t first = FIRST_OPERATOR_ROW + row * ROW_SIZE;
        for (int slot = 0; slot < OPERATORS; slot++) {
            uint8_t setting = registers[first + 4 * (size_t)slot] & used_bits[row];
            settings[count++] = first == TOTAL_LEVEL ? relative_level(registers, slot) : setting;
        }
    }
    settings[count++] = registers[ALGORITHM] & 0x3F;
    settings[count++] = registers[SPEAKERS] & 0x37; /* the depths of tremolo and vibrato */
    if (channel == SPECIAL_CHANNEL && chip->registers[MODE])
        for (int reg = SPECIAL_FREQUENCIES; reg < ALGORITHM; reg++)
            settings[count++] = chip->registers[reg];
    return gf_instrument_hash(settings, count);
}

static GfVoice voice_of(const void *state, int channel, double cpu_hertz) {
    const Chip *chip = state;
    const uint8_t *registers = &chip->registers[offset_of(GF_MIN(channel, SHARED_CHANNEL))];
    bool has_left = registers[SPEAKERS] & LEFT, has_right = registers[SPEAKERS] & RIGHT;
    int displaced = chip->registers[DAC_ENABLE] & DAC_ON ? SHARED_CHANNEL : DAC_CHANNEL;
    if (channel == displaced || (!has_left && !has_right))
        return (GfVoice){.decibels = GF_MUTED};
    if (channel == DAC_CHANNEL)
        return (GfVoice){.is_on = true};

    int high = chip->frequency_highs[channel];
    int number = (high & 7) << 8 | registers[FREQUENCY_LOW], block = high >> 3 & 7;
    GfVoice voice = {.is_on = chip->keys[channel] != 0,
                     .has_key = true,
                     .hertz = ldexp(number * cpu_hertz / CLOCKS_PER_SAMPLE, block - 21),
                     .decibels = -decibels_per_level * loudest_level(registers)};
    snprintf(voice.instrument, sizeof voice.instrument, "fm:%06x%s", hash_instrument(chip, channel),
             gf_speaker_suffix(has_left, has_right));
    return voice;
}

const GfChipDecoder gf_decoder_ym2612 = {
    .console = "megadrive",
    .channels = (const char *const[]){"FM 1", "FM 2", "FM 3", "FM 4", "FM 5", "FM 6", "DAC", NULL},
    .ports = {{DAC_DATA, 1, DAC_CHANNEL, .is_signed = false}},
    .state_size = sizeof(Chip),
    .reset = reset,
    .write = write_register,
    .voice = voice_of,
};
