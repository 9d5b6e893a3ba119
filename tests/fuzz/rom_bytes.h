#pragma once

#include "base/memory.h"
#include "console/rom_formats.h"

/* The ROM that a file of these bytes holds. NULL, with the reason in `error`, if it is refused. */
static inline GfRom *rom_of_bytes(const uint8_t *data, size_t size, const GfConsole *fallback,
                                  GfError *error) {
    GfRom *rom = gf_alloc(1, sizeof *rom);
    *rom = (GfRom){.path = gf_strdup("game.bin"), .data = gf_memdup(data, size), .size = size};
    gf_rom_set_extension(rom, rom->path);
    if (gf_rom_unwrap(rom, fallback, error))
        return rom;
    gf_rom_free(rom);
    return NULL;
}
