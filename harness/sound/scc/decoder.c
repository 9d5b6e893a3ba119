/* Konami's SCC: five channels that each loop 32 samples. The last two share theirs. */
#include "sound/decoder.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"

enum { WAVE_SIZE = 32, LAST_WAVE = 3, LOUDEST = 15 };
enum { PERIODS = 0x80, VOLUMES = 0x8A, ENABLE = 0x8F, REGISTERS = 0x90 };

static unsigned channels_of(const uint8_t *registers, unsigned reg, uint8_t value) {
    if (reg < PERIODS)
        return (reg / WAVE_SIZE == LAST_WAVE ? 3U : 1U) << reg / WAVE_SIZE;
    if (reg < VOLUMES)
        return 1U << (reg - PERIODS) / 2;
    return reg < ENABLE ? 1U << (reg - VOLUMES) : (registers[ENABLE] ^ value) & 0x1FU;
}

static GfWriteEffect write_register(void *state, unsigned reg, uint8_t value, bool is_state) {
    (void)is_state;
    uint8_t *registers = state;
    if (reg >= REGISTERS)
        return (GfWriteEffect){0};
    return gf_set_register(&registers[reg], value, channels_of(registers, reg, value));
}

static GfVoice voice_of(const void *state, int channel, double cpu_hertz) {
    const uint8_t *registers = state;
    const uint8_t *wave = &registers[(size_t)GF_MIN(channel, LAST_WAVE) * WAVE_SIZE];
    int period = (registers[PERIODS + 2 * channel + 1] & 0x0F) << 8 | registers[PERIODS + 2 * channel];
    bool is_flat = memcmp(wave, wave + 1, WAVE_SIZE - 1) == 0;
    GfVoice voice = {.hertz = cpu_hertz / WAVE_SIZE / (period + 1),
                     .decibels = gf_decibels_of((double)(registers[VOLUMES + channel] & LOUDEST) / LOUDEST)};
    voice.is_on = registers[ENABLE] >> channel & 1 && !is_flat && voice.hertz < GF_HIGHEST_HERTZ;
    snprintf(voice.instrument, sizeof voice.instrument, "wave:%06x", gf_instrument_hash(wave, WAVE_SIZE));
    return voice;
}

const GfChipDecoder gf_decoder_scc = {
    .console = "msx",
    .channels = (const char *const[]){"SCC 1", "SCC 2", "SCC 3", "SCC 4", "SCC 5", NULL},
    .state_size = REGISTERS,
    .write = write_register,
    .voice = voice_of,
};
