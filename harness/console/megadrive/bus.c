#include "console/megadrive/bus.h"

#include <stddef.h>

#include "console/megadrive/vdp.h"

static M68000Area area(uint32_t address) {
    if (address < MEGADRIVE_ROM_END)
        return M68000_ROM;
    return address >= MEGADRIVE_RAM_MIRRORS ? M68000_RAM : M68000_DEVICE;
}

/* The beam shows in the low byte of the VDP's status, and in the high byte of its counter. */
static uint8_t beam_bits(uint32_t address) {
    if (address < VDP_PORTS)
        return 0;
    uint32_t port = address & VDP_PORT_MASK;
    bool is_low_byte = address % 2;
    if (port == VDP_CONTROL_PORT && is_low_byte)
        return VDP_STATUS_VBLANK | VDP_STATUS_VBLANK_PENDING | VDP_STATUS_ODD_FIELD;
    return port == VDP_COUNTER_PORT && !is_low_byte ? 0xFF : 0;
}

const M68000Bus gf_md_bus = {.area = area, .beam_bits = beam_bits, .vblank_level = MEGADRIVE_VBLANK_LEVEL};

/* The addresses that freeze are those of Genesis Plus GX's map, which it applies only as an option. */

enum { PAGE_MASK = 0xFF0000 };

/* The I/O page has a device for each 256 bytes. */
static bool io_answers(uint32_t address) {
    enum { PADS = 0x00, MEMORY_MODE = 0x10, Z80_BUS, Z80_RESET, UNUSED, MEGA_CD = 0x20, CARTRIDGE = 0x30 };
    enum { TMSS = 0x40, BOOT_ROM, RADICA = 0x44, SVP = 0x50 };
    static const bool answers[256] = {
        [PADS] = true,     [MEMORY_MODE] = true, [Z80_BUS] = true,   [Z80_RESET] = true,
        [UNUSED] = true,   [MEGA_CD] = true,     [CARTRIDGE] = true, [TMSS] = true,
        [BOOT_ROM] = true, [RADICA] = true,      [SVP] = true};
    return answers[address >> 8 & 0xFF];
}

/* The counter can only be read, and the PSG only written. */
static bool vdp_answers(uint32_t address, bool is_write) {
    enum { PORT_SIZE = 8, PORTS_END = 0x20 };
    uint32_t port = address & 0xFF & -PORT_SIZE;
    return port < PORTS_END && port != (is_write ? VDP_COUNTER_PORT : VDP_PSG_PORT);
}

bool gf_md_freezes_bus(uint32_t address, bool is_write) {
    enum { VDP_MIRROR_MASK = 0xE70000 };
    if (address < MEGADRIVE_EXPANSION_END || address >= MEGADRIVE_RAM_MIRRORS)
        return false;
    if ((address & PAGE_MASK) == MEGADRIVE_Z80_RAM)
        return (address & MEGADRIVE_Z80_VDP) == MEGADRIVE_Z80_VDP;
    if ((address & PAGE_MASK) == MEGADRIVE_IO)
        return !io_answers(address);
    return (address & VDP_MIRROR_MASK) != VDP_PORTS || !vdp_answers(address, is_write);
}

bool gf_md_freezes_bus_for_z80(uint32_t address, bool is_write) {
    return (address & PAGE_MASK) == MEGADRIVE_Z80_RAM || gf_md_freezes_bus(address, is_write);
}

/* The header of its BIOS, and "SEGA" in the packed BIOS of its second CPU, which each model has elsewhere. */
bool gf_md_is_mega_cd_signature(uint32_t address) {
    enum { HEADER = 0x400100, HEADER_SIZE = 0x100, NAME_OFFSET = 0x6D, LONGEST_NAME = 8 };
    static const uint32_t packed[] = {0x40D500, 0x415800, 0x416000, 0x41AD00};
    for (size_t i = 0; i < sizeof packed / sizeof *packed; i++)
        if (address - (packed[i] + NAME_OFFSET) < LONGEST_NAME)
            return true;
    return address - HEADER < HEADER_SIZE;
}
