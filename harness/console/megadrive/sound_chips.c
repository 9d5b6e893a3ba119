#include "console/megadrive/sound_chips.h"

#include <string.h>

#include "base/memory.h"

/* A frequency's high byte waits in a latch until the low byte, four registers below it, is written. */
enum { FM_FIRST_REGISTER = 0x20, FM_FREQUENCIES = 0xA0, FM_ALGORITHMS = 0xB0, FM_FREQUENCY_HIGH = 4 };
enum { FM_PAN = 0xB4, FM_REGISTERS_END = 0xB7, FM_BOTH_SIDES = 0xC0, FM_CHANNELS_IN_HALF = 3 };
/* The PSG's even registers are three periods and the noise, and its odd ones their attenuations. */
enum { PSG_LATCH = 0x80, PSG_NOISE = 6, PSG_SILENT = 15 };

void gf_md_reset_fm(MdSoundChips *chips) {
    memset(chips->fm, 0, sizeof chips->fm);
    memset(chips->keys, 0, sizeof chips->keys);
    memset(chips->fm + FM_PAN, FM_BOTH_SIDES, FM_CHANNELS_IN_HALF);
    memset(chips->fm + FM_SECOND_HALF + FM_PAN, FM_BOTH_SIDES, FM_CHANNELS_IN_HALF);
}

void gf_md_power_on_sound(MdSoundChips *chips) {
    *chips = (MdSoundChips){0};
    gf_md_reset_fm(chips);
    for (int number = 1; number < PSG_REGISTERS; number += 2)
        chips->psg[number] = PSG_SILENT;
}

static bool is_psg_period(int number) {
    return number % 2 == 0 && number != PSG_NOISE;
}

void gf_md_write_psg(MdSoundChips *chips, uint8_t byte) {
    if (byte & PSG_LATCH)
        chips->psg_latch = byte >> 4 & 7;
    uint16_t *value = &chips->psg[chips->psg_latch];
    if (!(byte & PSG_LATCH) && is_psg_period(chips->psg_latch))
        *value = (byte & 0x3F) << 4 | (*value & 15);
    else
        *value = (*value & ~15) | (byte & 15);
}

static void add_fm(GfSoundWrite **writes, int number, uint8_t value) {
    arrput(*writes, ((GfSoundWrite){GF_CHIP_YM2612, 1, number, value}));
}

static void describe_fm_half(const MdSoundChips *chips, int half, GfSoundWrite **writes) {
    for (int number = FM_FIRST_REGISTER; number < FM_REGISTERS_END; number++) {
        const uint8_t *value = &chips->fm[half + number];
        bool is_frequency = number >= FM_FREQUENCIES && number < FM_ALGORITHMS;
        if (number == FM_KEYS || number == FM_DAC || (is_frequency && number & FM_FREQUENCY_HIGH))
            continue;
        if (is_frequency)
            add_fm(writes, half + number + FM_FREQUENCY_HIGH, value[FM_FREQUENCY_HIGH]);
        if (is_frequency || *value)
            add_fm(writes, half + number, *value);
    }
}

/* The latched register comes last, since the game may go on with a data byte for it. */
static void describe_psg(const MdSoundChips *chips, GfSoundWrite **writes) {
    for (int i = 1; i <= PSG_REGISTERS; i++) {
        int number = (chips->psg_latch + i) % PSG_REGISTERS;
        uint16_t value = chips->psg[number];
        arrput(*writes, ((GfSoundWrite){GF_CHIP_SN76489, 1, 0, PSG_LATCH | number << 4 | (value & 15)}));
        if (is_psg_period(number))
            arrput(*writes, ((GfSoundWrite){GF_CHIP_SN76489, 1, 0, value >> 4}));
    }
}

GfSoundWrite *gf_md_describe_sound(const MdSoundChips *chips) {
    GfSoundWrite *writes = NULL;
    describe_fm_half(chips, 0, &writes);
    describe_fm_half(chips, FM_SECOND_HALF, &writes);
    for (int channel = 0; channel < FM_KEY_CHANNELS; channel++)
        if (chips->keys[channel])
            add_fm(&writes, FM_KEYS, chips->keys[channel]);
    describe_psg(chips, &writes);
    return writes;
}
