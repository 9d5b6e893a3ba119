#include "console/msx/sound_ports.h"

enum { PSG_REGISTER_BITS = 0x0F, MUSIC_REGISTER_BITS = 0x3F, SCC_BANK = 0x3F };
/* The SCC repeats every 256 bytes. Within those, its last 16 registers come twice. */
enum { SCC_MIRROR_SIZE = 0x100, SCC_REPEATED = 16 };

static int count_registers(GfSoundChip chip) {
    if (chip == GF_CHIP_AY8910)
        return GF_MSX_PSG_REGISTERS;
    return chip == GF_CHIP_SCC ? GF_MSX_SCC_REGISTERS : GF_MSX_MUSIC_REGISTERS;
}

static bool reach(GfSoundChip chip, int reg, uint8_t value, GfSoundWrite *write) {
    *write = (GfSoundWrite){.chip = chip, .size = 1, .reg = (uint16_t)reg, .value = value};
    return reg < count_registers(chip);
}

static bool write_scc(GfMsxSoundPorts *ports, uint16_t address, uint8_t value, GfSoundWrite *write) {
    if (address < GF_MSX_SCC_START) {
        ports->is_scc_on = (value & SCC_BANK) == SCC_BANK;
        return false;
    }
    if (!ports->is_scc_on)
        return false;
    int reg = address % SCC_MIRROR_SIZE;
    return reach(GF_CHIP_SCC, reg < GF_MSX_SCC_REGISTERS ? reg : reg - SCC_REPEATED, value, write);
}

bool gf_msx_sound_write(GfMsxSoundPorts *ports, uint16_t address, uint8_t value, GfSoundWrite *write) {
    switch (address) {
    case GF_MSX_PSG_SELECT_PORT:
        ports->psg_register = value & PSG_REGISTER_BITS;
        return false;
    case GF_MSX_PSG_WRITE_PORT:
        return reach(GF_CHIP_AY8910, ports->psg_register, value, write);
    case GF_MSX_MUSIC_SELECT_PORT:
        ports->music_register = value & MUSIC_REGISTER_BITS;
        return false;
    case GF_MSX_MUSIC_WRITE_PORT:
        return reach(GF_CHIP_YM2413, ports->music_register, value, write);
    default:
        return write_scc(ports, address, value, write);
    }
}

void gf_msx_send_sound_state(GfSoundChip chip, const uint8_t *registers, uint64_t time, GfEventSink sink,
                             void *user) {
    GfEvent event = {.time = time, .kind = GF_EVENT_SOUND_STATE, .sound = {.chip = chip}};
    sink(user, &event, 1);
    for (int reg = 0; reg < count_registers(chip); reg++) {
        reach(chip, reg, registers[reg], &event.sound);
        if (registers[reg])
            sink(user, &event, 1);
    }
}
