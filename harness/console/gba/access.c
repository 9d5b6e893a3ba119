#include "console/gba/access.h"

#include <string.h>

#include "base/memory.h"

/* Devices in the cartridge's address space. */
enum {
    GPIO_START = 0x080000C4, /* a clock, a rumble motor or a light sensor */
    GPIO_END = 0x080000CA,
    FLASH_CART_REGISTERS =
        0x09000000, /* from here up, with the print buffer of Nintendo's debug cartridges */
    EZ_FLASH_BLOCK = 0x20000,
    EZ_FLASH_FIRST_KEY = 0xD200,
    EZ_FLASH_SECOND_KEY = 0x1500,
};

/* Offsets into the I/O area. */
enum {
    BIOS_SCRATCH_REGISTER = 0x410,
    MEMORY_CONTROL = 0x800,        /* it repeats every 64 KiB */
    EMULATOR_REGISTERS = 0xFFF600, /* mGBA's and no$gba's, for debug prints; a console ignores them */
    EMULATOR_REGISTERS_END = 0xFFFB00,
};

enum { WAITCNT_FIRST_ACCESS = 3 << 2, WAITCNT_TWO_WAITS = 2 << 2 };
enum { MEMORY_CONTROL_NO_RAM = 1 << 0, EWRAM_WAITS = 15, EWRAM_ONE_WAIT = 14, EWRAM_NO_WAIT = 15 };

#define RETURN_HAZARD(kind, detail)                                 \
    do {                                                            \
        static const GbaHazard hazard = {GF_HAZARD_##kind, detail}; \
        return &hazard;                                             \
    } while (0)

/* The byte that an access writes at an address, or -1 if it does not. */
static int byte_written_at(GbaAccess access, uint32_t address) {
    uint32_t offset = address - (access.address & -access.size);
    if (access.direction != GF_ACCESS_WRITE || offset >= access.size)
        return -1;
    return (uint8_t)(access.value >> 8 * offset);
}

static const GbaHazard *memory_control_hazard(GbaAccess access) {
    uint32_t start = access.address & ~3U;
    int switches = byte_written_at(access, start), waits = byte_written_at(access, start + 3);
    if (switches >= 0 && switches & MEMORY_CONTROL_NO_RAM)
        RETURN_HAZARD(BAD_REGISTER, "which turns off all RAM");
    if (waits >= 0 && (waits & EWRAM_WAITS) == EWRAM_NO_WAIT)
        RETURN_HAZARD(BAD_REGISTER, "which leaves EWRAM no wait state and freezes every console");
    if (waits >= 0 && (waits & EWRAM_WAITS) == EWRAM_ONE_WAIT)
        RETURN_HAZARD(BAD_REGISTER, "which overclocks EWRAM and crashes a Game Boy Micro");
    return NULL;
}

static const GbaHazard *io_hazard(GbaAccess access) {
    uint32_t offset = access.address - GBA_IO;
    int waits = byte_written_at(access, GBA_IO + GBA_WAITCNT);
    if (waits >= 0 && (waits & WAITCNT_FIRST_ACCESS) == WAITCNT_TWO_WAITS)
        RETURN_HAZARD(BAD_REGISTER, "which gives the ROM 2 wait states where many flash carts need 3");
    if (offset < GBA_IO_SIZE || offset == BIOS_SCRATCH_REGISTER)
        return NULL;
    if ((uint16_t)offset / 4 == MEMORY_CONTROL / 4)
        return memory_control_hazard(access);
    if (offset >= EMULATOR_REGISTERS && offset < EMULATOR_REGISTERS_END)
        return NULL;
    RETURN_HAZARD(UNMAPPED_ACCESS, "where there is no register");
}

/* Video memory takes only halfwords. A byte is no hazard if memory ends up as the game meant it. */
static const GbaHazard *byte_write_hazard(const GbaMemory *memory, uint32_t address, uint8_t value) {
    if (gf_gba_area(address) == GBA_PALETTE) {
        if (memory->palette[(address ^ 1) % GBA_PALETTE_SIZE] != value)
            RETURN_HAZARD(BYTE_WRITE, "which the palette stores in both bytes of the colour");
    } else if (gf_gba_area(address) == GBA_OAM) {
        if (memory->oam[address % GBA_OAM_SIZE] != value)
            RETURN_HAZARD(BYTE_WRITE, "a single byte, which OAM drops");
    } else {
        uint32_t offset = gf_gba_vram_offset(address);
        if (offset >= gf_gba_sprite_vram(gf_le16(memory->io + GBA_DISPCNT)) && memory->vram[offset] != value)
            RETURN_HAZARD(BYTE_WRITE, "a single byte, which the sprites' VRAM drops");
    }
    return NULL;
}

/* Games that save into their own flash chip first ask which it is, at the addresses of its commands. */
static bool is_flash_command(GbaAccess access) {
    static const uint32_t offsets[] = {0, 0xAA, 0x154, 0x554, 0x555, 0xAAA, 0x1554, 0x5554, 0xAAAA};
    /* Some cartridges swap the two lowest data lines, which gives the last two. */
    static const uint8_t commands[] = {0x50, 0x55, 0x90, 0x98, 0xAA, 0xF0, 0xFF, 0x56, 0xA9};
    if (access.size > 2 || !memchr(commands, (uint8_t)access.value, sizeof commands))
        return false;
    for (size_t i = 0; i < GF_COUNT(offsets); i++)
        if (access.address == GBA_ROM + offsets[i])
            return true;
    return false;
}

static bool is_ez_flash_key(GbaAccess access) {
    uint16_t key = (uint16_t)access.value;
    return access.size == 2 && access.address % EZ_FLASH_BLOCK == 0 &&
           (key == EZ_FLASH_FIRST_KEY || key == EZ_FLASH_SECOND_KEY);
}

static const GbaHazard *cartridge_hazard(const GbaMemory *memory, GbaAccess access) {
    bool is_in_rom = access.address % GBA_ROM_SIZE < memory->rom_size;
    if (access.address >= GBA_EEPROM || (access.address >= FLASH_CART_REGISTERS && !is_in_rom))
        return NULL;
    if (access.direction == GF_ACCESS_READ) {
        if (!is_in_rom)
            RETURN_HAZARD(UNMAPPED_ACCESS, "past the end of the ROM");
        return NULL;
    }
    bool is_gpio = access.address >= GPIO_START && access.address < GPIO_END;
    if (is_gpio || is_flash_command(access) || is_ez_flash_key(access))
        return NULL;
    RETURN_HAZARD(ROM_WRITE, "");
}

static const GbaHazard *area_hazard(const GbaMemory *memory, GbaAccess access) {
    if (access.address < GBA_BIOS_SIZE)
        RETURN_HAZARD(NULL_ACCESS, "");
    if (access.address < GBA_EWRAM || access.address >= GBA_BUS_END)
        RETURN_HAZARD(UNMAPPED_ACCESS, "");
    if (access.address < GBA_IO || access.address >= GBA_SRAM)
        return NULL;
    if (access.address < GBA_PALETTE)
        return io_hazard(access);
    if (access.address >= GBA_ROM)
        return cartridge_hazard(memory, access);
    if (access.direction == GF_ACCESS_WRITE && access.size == 1)
        return byte_write_hazard(memory, access.address, (uint8_t)access.value);
    return NULL;
}

const GbaHazard *gf_gba_access_hazard(const GbaMemory *memory, GbaAccess access) {
    const GbaHazard *found = area_hazard(memory, access);
    if (found || access.address % access.size == 0)
        return found;
    if (access.size == 2)
        RETURN_HAZARD(UNALIGNED_ACCESS, "of a halfword at an odd address");
    RETURN_HAZARD(UNALIGNED_ACCESS, "of a word at an address that is no multiple of 4");
}

static bool is_in_rom_area(uint32_t address) {
    return address >= GBA_ROM && address < GBA_SRAM;
}

const GbaHazard *gf_gba_dma_hazard(unsigned channel, unsigned control, uint32_t source,
                                   uint32_t destination) {
    if (channel == 0 && is_in_rom_area(source))
        RETURN_HAZARD(BAD_REGISTER, "which starts DMA 0 from the cartridge, which it cannot read");
    if (channel == 0 && (control & GBA_DMA_TIMING) == GBA_DMA_SPECIAL)
        RETURN_HAZARD(BAD_REGISTER, "which gives DMA 0 the special timing that only the others have");
    if (channel == 3 && control & GBA_DMA_ON_REQUEST)
        RETURN_HAZARD(BAD_REGISTER, "which makes DMA 3 wait for a request that no cartridge sends");
    if (channel < 3 && is_in_rom_area(destination))
        RETURN_HAZARD(BAD_REGISTER, "which starts DMA into the cartridge, which only DMA 3 can write");
    return NULL;
}
