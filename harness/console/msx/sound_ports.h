/* From what the CPU writes to ports and memory, to the registers of the PSG, the SCC and MSX-MUSIC. */
#pragma once

#include "console/trace.h"

enum {
    GF_MSX_PSG_SELECT_PORT = 0xA0,
    GF_MSX_PSG_WRITE_PORT = 0xA1,
    GF_MSX_MUSIC_SELECT_PORT = 0x7C,
    GF_MSX_MUSIC_WRITE_PORT = 0x7D,
    GF_MSX_SCC_SWITCH = 0x9000, /* a bank register, which can bring the SCC to the addresses after it */
    GF_MSX_SCC_START = 0x9800,
    GF_MSX_SCC_END = 0xA000
};
enum { GF_MSX_PSG_REGISTERS = 14, GF_MSX_SCC_REGISTERS = 0x90, GF_MSX_MUSIC_REGISTERS = 0x39 };

/* Zeroed, it is as after a reset. */
typedef struct {
    uint8_t psg_register, music_register;
    bool is_scc_on;
} GfMsxSoundPorts;

/* Takes a write to one of those ports, or to the SCC's slot from GF_MSX_SCC_SWITCH up to GF_MSX_SCC_END.
   True if it reaches a register that makes sound. */
bool gf_msx_sound_write(GfMsxSoundPorts *ports, uint16_t address, uint8_t value, GfSoundWrite *write);

/* Sends the SOUND_STATE events of a chip that has these registers. */
void gf_msx_send_sound_state(GfSoundChip chip, const uint8_t *registers, uint64_t time, GfEventSink sink,
                             void *user);
