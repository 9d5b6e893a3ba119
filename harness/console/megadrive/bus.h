/* What the Mega Drive wires to its 68000: the address space, and the interrupts. */
#pragma once

#include "cpu/m68000/m68000.h"

enum {
    MEGADRIVE_ROM_END = 0x400000,
    MEGADRIVE_EXPANSION_END = 0x800000, /* after the ROM lies the space of a Mega-CD */
    MEGADRIVE_Z80_RAM = 0xA00000,
    MEGADRIVE_Z80_RAM_SIZE = 0x2000,
    MEGADRIVE_FM = 0xA04000,
    MEGADRIVE_IO = 0xA10000,
    MEGADRIVE_Z80_BUS = 0xA11100,
    MEGADRIVE_Z80_RESET = 0xA11200,
    MEGADRIVE_RAM_MIRRORS = 0xE00000, /* work RAM repeats from here to the top */
    MEGADRIVE_RAM = 0xFF0000,
    MEGADRIVE_RAM_SIZE = 0x10000
};

enum { MEGADRIVE_HBLANK_LEVEL = 4, MEGADRIVE_VBLANK_LEVEL = 6 };

extern const M68000Bus gf_md_bus;

/* The Z80's position in the console's `cpus`, and its windows on the VDP and on a bank of the 68000's space.
 */
enum { MEGADRIVE_Z80 = 1, MEGADRIVE_Z80_VDP = 0x7F00, MEGADRIVE_Z80_BANK = 0x8000 };
enum { MEGADRIVE_Z80_CLOCKS_PER_CYCLE = 15 }; /* of the master clock */

/* Whether nothing acknowledges the access, so that the CPU waits for ever. Both take the 68000's address. */
bool gf_md_freezes_bus(uint32_t address, bool is_write);
bool gf_md_freezes_bus_for_z80(uint32_t address, bool is_write);
/* Whether games read the address to learn if a Mega-CD is there. */
bool gf_md_is_mega_cd_signature(uint32_t address);
