/* What a sound chip's registers mean. Each folder here holds one chip's decoder. None makes any sound. */
#pragma once

#include <math.h>
#include <stdint.h>

#include "console/trace.h"

enum { GF_MOST_CHIP_CHANNELS = 16, GF_MOST_SAMPLE_PORTS = 2, GF_INSTRUMENT_SIZE = 40 };

#define GF_MUTED (-INFINITY)
/* Games silence a tone by a pitch above this, or play samples through its volume. */
#define GF_HIGHEST_HERTZ 16000.0

/* What one channel is set to play. */
typedef struct {
    bool is_on;      /* its key is down, or it is enabled */
    bool has_key;    /* the chip is told when a note begins; else only a rise in volume shows that */
    double hertz;    /* 0 if it has no pitch */
    double decibels; /* from the channel's loudest, or GF_MUTED */
    double seconds;  /* after its key is struck, for which it sounds; 0 if it does not die away by itself */
    char instrument[GF_INSTRUMENT_SIZE]; /* one word */
} GfVoice;

/* What a write did. Bit n stands for channel n. */
typedef struct {
    unsigned changed;
    unsigned struck; /* its key went down */
} GfWriteEffect;

/* Registers that take sampled sound. Of the channel's voice, only the volume counts. */
typedef struct {
    uint16_t first, count;
    int channel;
    bool is_signed;
} GfSamplePort;

typedef struct {
    const char *console;                      /* the id of the one that has it */
    const char *const *channels;              /* ended by NULL; no two chips share a name */
    GfSamplePort ports[GF_MOST_SAMPLE_PORTS]; /* `count` is 0 in those that it lacks */
    size_t state_size;
    /* Optional. Sets what is not 0 at power-on, in a state that has been zeroed. */
    void (*reset)(void *state);
    /* `reg` may be any number. `is_state` marks a GF_EVENT_SOUND_STATE. */
    GfWriteEffect (*write)(void *state, unsigned reg, uint8_t value, bool is_state);
    /* Each chip's clock is a fixed multiple of the main CPU's. */
    GfVoice (*voice)(const void *state, int channel, double cpu_hertz);
} GfChipDecoder;

extern const GfChipDecoder gf_decoder_ym2612, gf_decoder_sn76489, gf_decoder_gba, gf_decoder_ay8910,
    gf_decoder_scc, gf_decoder_ym2413;

/* Sets a register, and gives the channels as changed unless it held that value already. */
static inline GfWriteEffect gf_set_register(uint8_t *reg, uint8_t value, unsigned channels) {
    bool is_new = *reg != value;
    *reg = value;
    return (GfWriteEffect){.changed = is_new ? channels : 0};
}

static inline double gf_decibels_of(double amplitude) {
    return amplitude > 0 ? 20 * log10(amplitude) : GF_MUTED;
}

/* Names an instrument by its settings, in six hexadecimal digits. Goldens hold it, so it must never change.
 */
static inline unsigned gf_instrument_hash(const uint8_t *bytes, size_t size) {
    uint32_t hash = 0x811C9DC5; /* FNV-1a */
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ bytes[i]) * 0x01000193;
    return (hash ^ hash >> 24) & 0xFFFFFF;
}

/* What follows an instrument's name if only one speaker plays it. */
static inline const char *gf_speaker_suffix(bool has_left, bool has_right) {
    if (has_left == has_right)
        return "";
    return has_left ? "/left" : "/right";
}
