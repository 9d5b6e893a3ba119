/* The memory that a core shows: its map of the CPU's addresses, system RAM and battery RAM. */
#include <string.h>

#include "base/memory.h"
#include "console/console.h"
#include "emulator/libretro/host.h"

enum { PIECE_BYTES = 256 }; /* no known core maps a smaller memory */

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

/* The console's RAM that is as large as the core's system RAM, or NULL. */
static const GfMemoryArea *area_of_size(const GfConsole *console, size_t size) {
    for (const GfMemoryArea *area = console->areas; area && area->name; area++)
        if (area->is_ram && area->size == size)
            return area;
    return NULL;
}

/* Every core of a big-endian console keeps RAM as 16-bit words of the host, as cheats and achievements
   expect. */
static uint8_t *byte_of_system_ram(const GfConsole *console, uint8_t *ram, size_t size, uint32_t address) {
    if (console == &gf_console_other)
        return address < size ? ram + address : NULL;
    const GfMemoryArea *area = area_of_size(console, size);
    if (!area || address - area->start >= size)
        return NULL;
    bool is_swapped = gf_main_cpu(console)->big_endian && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    return ram + ((address - area->start) ^ is_swapped);
}

/* A core with an adapter of its own has a map that is known to be right. */
static bool has_unknown_map(const GfRetro *retro) {
    return retro->desc.adapter->console == &gf_console_other;
}

static uint8_t *byte_at(const GfRetro *retro, uint32_t address, bool to_write, GfError *error) {
    const GfConsole *console = retro->run.rom->console;
    uint8_t *ram = retro->core.get_memory_data(RETRO_MEMORY_SYSTEM_RAM);
    size_t ram_size = ram ? retro->core.get_memory_size(RETRO_MEMORY_SYSTEM_RAM) : 0;
    bool is_unknown_core = has_unknown_map(retro);
    uint32_t wired = console == &gf_console_other ? address : address & gf_main_cpu(console)->address_mask;
    uint8_t *in_ram = is_unknown_core ? byte_of_system_ram(console, ram, ram_size, wired) : NULL;
    if (in_ram)
        return in_ram;
    const struct retro_memory_descriptor *region;
    uint8_t *byte = gf_retro_mapped(retro, address, &region);
    if (!byte) {
        gf_error(error, "%s shows no memory at 0x%X", retro->core.info.library_name, address);
        const GfMemoryArea *area = area_of_size(console, ram_size);
        if (is_unknown_core && area)
            gf_error_append(error, "; its system RAM is at 0x%X to 0x%X", area->start,
                            area->start + area->size - 1);
        else if (console == &gf_console_other && ram_size > 0)
            gf_error_append(error, "; its system RAM is at 0 to 0x%zX", ram_size - 1);
    } else if (to_write && region->flags & RETRO_MEMDESC_CONST) {
        gf_error(error, "0x%X is in ROM, which cannot be written", address);
        return NULL;
    }
    return byte;
}

/* How many of the bytes from an address can be copied at once. An unknown core may have swapped them, or have
   mapped something else between two that lie as expected. */
static size_t count_in_one_piece(const GfRetro *retro, uint32_t address, const uint8_t *first, size_t most) {
    if (has_unknown_map(retro))
        return 1;
    size_t count = GF_MIN(most, PIECE_BYTES - address % PIECE_BYTES);
    uintptr_t last = (uintptr_t)gf_retro_mapped(retro, address + count - 1, NULL);
    return last - (uintptr_t)first == count - 1 ? count : 1;
}

bool gf_retro_read(GfEmulator *emulator, uint32_t address, uint8_t *bytes, size_t count, GfError *error) {
    const GfRetro *retro = (GfRetro *)emulator;
    for (size_t done = 0, size; done < count; done += size) {
        const uint8_t *first = byte_at(retro, address + done, false, error);
        if (!first)
            return false;
        size = count_in_one_piece(retro, address + done, first, count - done);
        memcpy(bytes + done, first, size);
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
