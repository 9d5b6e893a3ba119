#include "sound/channels.h"

#include "base/text.h"

const GfChipDecoder *const gf_decoders[GF_CHIP_COUNT] = {
    [GF_CHIP_YM2612] = &gf_decoder_ym2612, [GF_CHIP_SN76489] = &gf_decoder_sn76489,
    [GF_CHIP_GBA] = &gf_decoder_gba,       [GF_CHIP_AY8910] = &gf_decoder_ay8910,
    [GF_CHIP_SCC] = &gf_decoder_scc,       [GF_CHIP_YM2413] = &gf_decoder_ym2413};

const char *gf_channel_name(int channel) {
    const char *const *name = gf_decoders[channel / GF_MOST_CHIP_CHANNELS]->channels;
    for (int i = 0; *name && i < channel % GF_MOST_CHIP_CHANNELS; i++)
        name++;
    return *name;
}

int gf_channel_named(const char *name) {
    for (int chip = 0; chip < GF_CHIP_COUNT; chip++) {
        int position = gf_index_of(gf_decoders[chip]->channels, name);
        if (position >= 0)
            return gf_channel_of(chip, position);
    }
    return -1;
}

bool gf_channel_is_sampled(int channel) {
    const GfSamplePort *ports = gf_decoders[channel / GF_MOST_CHIP_CHANNELS]->ports;
    for (int i = 0; i < GF_MOST_SAMPLE_PORTS; i++)
        if (ports[i].count && ports[i].channel == channel % GF_MOST_CHIP_CHANNELS)
            return true;
    return false;
}
