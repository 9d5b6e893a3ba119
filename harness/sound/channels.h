/* The channels of all chips, under one numbering. Not every number has a channel. */
#pragma once

#include "sound/decoder.h"

enum { GF_CHANNEL_COUNT = GF_CHIP_COUNT * GF_MOST_CHIP_CHANNELS };

extern const GfChipDecoder *const gf_decoders[GF_CHIP_COUNT];

static inline int gf_channel_of(GfSoundChip chip, int channel_of_chip) {
    return chip * GF_MOST_CHIP_CHANNELS + channel_of_chip;
}

/* NULL if there is no such channel. */
const char *gf_channel_name(int channel);
/* In any letter case. -1 if there is none. */
int gf_channel_named(const char *name);
/* Whether it plays samples, and not notes. */
bool gf_channel_is_sampled(int channel);
