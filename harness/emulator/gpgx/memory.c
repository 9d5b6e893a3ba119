#include "emulator/gpgx/memory.h"

#include "base/memory.h"
#include "console/megadrive/cartridge.h"
#include "emulator/gpgx/live_cpu.h"
#include "emulator/gpgx/state.h"

enum { BLANK_BATTERY = 0xFF, BATTERY_SIZE = 0x10000 };

/* A mapper shows such data in a window, but a test knows it by the address at which it was linked. */
static bool is_far_rom(const GfRom *rom, uint32_t address) {
    return address >= MEGADRIVE_ROM_END && address < GF_MIN(rom->size, MEGADRIVE_RAM) &&
           address - MEGADRIVE_Z80_RAM >= MEGADRIVE_Z80_RAM_SIZE;
}

uint8_t *gf_gpgx_writable_byte(const GfRetro *retro, uint32_t address) {
    const GfRom *rom = retro->run.rom;
    if (address >= MEGADRIVE_RAM_MIRRORS && !is_far_rom(rom, address))
        return (uint8_t *)retro->core.get_memory_data(RETRO_MEMORY_SYSTEM_RAM) +
               (address % MEGADRIVE_RAM_SIZE ^ GPGX_BYTE_SWAP);
    GfMemoryArea area = gf_md_battery_area(rom->data, rom->size);
    uint8_t *battery = retro->core.get_memory_data(RETRO_MEMORY_SAVE_RAM);
    return battery && address - area.start < area.size ? battery + address % BATTERY_SIZE : NULL;
}

static bool shows_battery(const GfRetro *retro, uint32_t address) {
    return gf_gpgx_cpu.pages[address / GPGX_PAGE_SIZE].base ==
           retro->core.get_memory_data(RETRO_MEMORY_SAVE_RAM);
}

/* Where battery RAM lies over the ROM, the game switches between them. Elsewhere a test can read a save that
   the game has switched off. */
bool gf_gpgx_read_byte(const GfRetro *retro, bool has_tap, uint32_t address, uint8_t *byte) {
    const GfRom *rom = retro->run.rom;
    bool is_near_rom = address < GF_MIN(rom->size, MEGADRIVE_ROM_END);
    const uint8_t *ram = gf_gpgx_writable_byte(retro, address);
    if (ram && (!is_near_rom || (has_tap && shows_battery(retro, address))))
        *byte = *ram;
    else if (is_near_rom && has_tap)
        *byte = gpgx_byte(&gf_gpgx_cpu, address);
    else if (is_near_rom || is_far_rom(rom, address))
        *byte = rom->data[address];
    else
        return false;
    return true;
}

/* The core gives battery RAM to any small cartridge, whose header may omit it. It counts once used. */
uint8_t *gf_gpgx_battery(GfEmulator *emulator, size_t *size) {
    const GfRetro *retro = (GfRetro *)emulator;
    const uint8_t *memory = retro->core.get_memory_data(RETRO_MEMORY_SAVE_RAM);
    GfMemoryArea area = gf_md_battery_area(retro->run.rom->data, retro->run.rom->size);
    *size = memory ? BATTERY_SIZE : 0;
    while (*size > area.size && memory[*size - 1] == BLANK_BATTERY)
        --*size;
    return *size > 0 ? gf_memdup(memory, *size) : NULL;
}
