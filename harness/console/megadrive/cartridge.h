/* The cartridge's header, and the 68000's address space. */
#pragma once

#include "console/console.h"

enum {
    MEGADRIVE_ADDRESS_MASK = 0xFFFFFF,
    MEGADRIVE_VECTORS_END = 0x100,
    MEGADRIVE_HEADER_END = 0x200,
    MEGADRIVE_ROM_END = 0x400000,
    MEGADRIVE_Z80_RAM = 0xA00000,
    MEGADRIVE_Z80_RAM_SIZE = 0x2000,
    MEGADRIVE_RAM_MIRRORS = 0xE00000, /* work RAM repeats from here to the top */
    MEGADRIVE_RAM = 0xFF0000,
    MEGADRIVE_RAM_SIZE = 0x10000
};

extern const GfConsole gf_console_megadrive;

bool gf_md_recognise(const uint8_t *data, size_t size);
/* Undoes the Super Magic Drive's .smd format, and swapped bytes. */
size_t gf_md_normalise(uint8_t *data, size_t size);
GfRegion gf_md_region(const uint8_t *data, size_t size);
/* Whether the header allows only Japan among the NTSC countries. Such games lock up on other consoles. */
bool gf_md_is_japanese(const uint8_t *data, size_t size);
bool gf_md_is_patched(size_t offset);
/* Where the header says that battery RAM lies. Its size is 0 if there is none. */
GfMemoryArea gf_md_battery_area(const uint8_t *data, size_t size);

extern const GfTrialRom gf_md_trial;
