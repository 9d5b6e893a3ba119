/* What has been written to the YM2612 and the PSG, neither of which can be read back. */
#pragma once

#include "console/megadrive/bus.h"
#include "console/megadrive/vdp.h"
#include "console/trace.h"

/* The YM2612 has an address port and a data port for each half of its registers. */
enum { FM_REGISTERS = 0x200, FM_SECOND_HALF = 0x100, FM_PORT_IS_DATA = 1, FM_PORT_IS_SECOND = 2 };
enum { FM_TIMER_A_HIGH = 0x24, FM_TIMER_A_LOW, FM_TIMER_B, FM_MODE, FM_KEYS, FM_DAC = 0x2A };
enum { FM_STATUS_BUSY = 0x80, FM_KEY_CHANNELS = 8, PSG_REGISTERS = 8 };

typedef struct {
    uint16_t fm_address;
    uint8_t fm[FM_REGISTERS];
    uint8_t keys[FM_KEY_CHANNELS]; /* the last write to FM_KEYS for each channel */
    uint16_t psg[PSG_REGISTERS];
    uint8_t psg_latch;
} MdSoundChips;

void gf_md_power_on_sound(MdSoundChips *chips);
void gf_md_reset_fm(MdSoundChips *chips);
void gf_md_write_psg(MdSoundChips *chips, uint8_t byte);
/* The writes that bring chips whose registers are 0 to this state, as an stb_ds array to free. */
GfSoundWrite *gf_md_describe_sound(const MdSoundChips *chips);

/* Says whether the byte is data, which goes to the register `fm_address`. */
static inline bool md_write_fm(MdSoundChips *chips, unsigned port, uint8_t byte) {
    if (!(port & FM_PORT_IS_DATA)) {
        chips->fm_address = port & FM_PORT_IS_SECOND ? FM_SECOND_HALF + byte : byte;
        return false;
    }
    chips->fm[chips->fm_address] = byte;
    if (chips->fm_address == FM_KEYS)
        chips->keys[byte % FM_KEY_CHANNELS] = byte;
    return true;
}

static inline bool md_is_fm_port(uint32_t address) {
    enum { MIRROR_MASK = 0xFF6000 };
    return (address & MIRROR_MASK) == MEGADRIVE_FM;
}

/* For a write by the 68000. The PSG is on the low half of the bus. */
static inline bool md_reaches_psg(uint32_t address, int size) {
    enum { MIRROR_MASK = 0xE700F8 };
    return (address & MIRROR_MASK) == VDP_PORTS + VDP_PSG_PORT && (size == 2 || address % 2);
}

/* The YM2612 shares the Z80's reset line. */
static inline bool md_resets_fm(uint32_t address, uint16_t data, int size) {
    uint8_t line = size == 2 ? data >> 8 : data;
    return (address & 0xFFFF01) == MEGADRIVE_Z80_RESET && !(line & 1);
}
