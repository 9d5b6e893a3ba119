/* The memory that a core shows: its map of the CPU's addresses, system RAM and battery RAM. */
#include "base/memory.h"
#include "emulator/libretro/host.h"

/* Drops the address lines that are not wired to the chip, and closes the gaps. */
static size_t without_lines(size_t address, size_t lines) {
    while (lines) {
        size_t below = (lines - 1) & ~lines;
        address = (address & below) | (address >> 1 & ~below);
        lines = (lines & (lines - 1)) >> 1;
    }
    return address;
}

/* A chip that is smaller than its window repeats: libretro.h has the highest bit cleared until it fits. */
static size_t mirrored(size_t offset, size_t size) {
    while (size > 0 && offset >= size)
        offset -= (size_t)1 << (63 - __builtin_clzll(offset));
    return offset;
}

uint8_t *gf_retro_mapped(const GfRetro *retro, uint32_t address,
                         const struct retro_memory_descriptor **region) {
    for (ptrdiff_t i = 0; i < arrlen(retro->regions); i++) {
        const struct retro_memory_descriptor *here = &retro->regions[i];
        size_t offset = address - here->start;
        bool selected = here->select ? ((address ^ here->start) & here->select) == 0 : offset < here->len;
        if (!selected || address < here->start || (here->addrspace && *here->addrspace))
            continue;
        if (region)
            *region = here;
        offset = mirrored(without_lines(offset, here->disconnect), here->len);
        return here->ptr ? (uint8_t *)here->ptr + here->offset + offset : NULL;
    }
    return NULL;
}

static uint8_t *byte_at(const GfRetro *retro, uint32_t address, bool to_write, GfError *error) {
    size_t ram_size = 0;
    if (retro->run.rom->console == &gf_console_other) {
        uint8_t *ram = retro->core.get_memory_data(RETRO_MEMORY_SYSTEM_RAM);
        ram_size = ram ? retro->core.get_memory_size(RETRO_MEMORY_SYSTEM_RAM) : 0;
        if (address < ram_size)
            return ram + address;
    }
    const struct retro_memory_descriptor *region;
    uint8_t *byte = gf_retro_mapped(retro, address, &region);
    if (!byte) {
        gf_error(error, "%s shows no memory at 0x%X", retro->core.info.library_name, address);
        if (ram_size > 0)
            gf_error_append(error, "; its system RAM is at 0 to 0x%zX", ram_size - 1);
    } else if (to_write && region->flags & RETRO_MEMDESC_CONST) {
        gf_error(error, "0x%X is in ROM, which cannot be written", address);
        return NULL;
    }
    return byte;
}

bool gf_retro_read(GfEmulator *emulator, uint32_t address, uint8_t *bytes, size_t count, GfError *error) {
    for (size_t i = 0; i < count; i++) {
        const uint8_t *byte = byte_at((GfRetro *)emulator, address + i, false, error);
        if (!byte)
            return false;
        bytes[i] = *byte;
    }
    return true;
}

bool gf_retro_write(GfEmulator *emulator, uint32_t address, const uint8_t *bytes, size_t count,
                    GfError *error) {
    for (size_t i = 0; i < count; i++)
        if (!byte_at((GfRetro *)emulator, address + i, true, error))
            return false;
    for (size_t i = 0; i < count; i++)
        *byte_at((GfRetro *)emulator, address + i, true, error) = bytes[i];
    return true;
}

uint8_t *gf_retro_battery(GfEmulator *emulator, size_t *size) {
    const GfCore *core = &((GfRetro *)emulator)->core;
    const uint8_t *memory = core->get_memory_data(RETRO_MEMORY_SAVE_RAM);
    *size = memory ? core->get_memory_size(RETRO_MEMORY_SAVE_RAM) : 0;
    return *size > 0 ? gf_memdup(memory, *size) : NULL;
}
