#include "console/msx/faults.h"

#include <glib.h>
#include <string.h>

#include "base/bytes.h"
#include "console/msx/msx.h"

const GfMsxBadBits gf_msx_bad_bits[GF_MSX_BAD_BITS] = {
    {GF_VDP_MODE0, 0x20, "bit 5 of VDP register 0 turns on the light pen's interrupt, which no BIOS clears"},
    {GF_VDP_MODE3, 0x01, "bit 0 of VDP register 9 makes the dot clock an input, which stops the machine"},
};

uint32_t gf_msx_checked_size(uint16_t sp) {
    return (CLAMP(sp, GF_MSX_RAM, GF_MSX_SYSTEM_AREA) & ~0xFFU) - GF_MSX_RAM;
}

static GfFault with_detail(GfFault fault, const char *detail) {
    g_strlcpy(fault.detail, detail, sizeof fault.detail);
    return fault;
}

static GfFault bad_register(uint32_t instruction, const char *detail) {
    return with_detail((GfFault){GF_HAZARD_BAD_REGISTER, .instruction = instruction}, detail);
}

GfFault gf_msx_bad_register(uint32_t instruction, const GfMsxBadBits *bits) {
    return bad_register(instruction, bits->detail);
}

GfFault gf_msx_bad_psg_directions(uint32_t instruction) {
    return bad_register(instruction,
                        "bit 6 of PSG register 7 makes the joystick's input an output, which can "
                        "harm the chip");
}

GfFault gf_msx_bad_ppi_mode(uint32_t instruction) {
    return bad_register(instruction, "the PPI is put in mode 1 or 2, in which slots and keys do not work");
}

GfFault gf_msx_too_fast_access(uint32_t instruction) {
    return with_detail((GfFault){GF_HAZARD_TOO_FAST_ACCESS, .instruction = instruction},
                       "video memory is used again before the chip has served the last access");
}

static const char *race_detail(int port) {
    switch (port) {
    case GF_VDP_CONTROL_PORT:
        return "a pair of bytes for the VDP's control port was broken into by";
    case GF_VDP_PALETTE_PORT:
        return "a transfer to the palette was broken into by";
    case GF_VDP_INDIRECT_PORT:
        return "a transfer to the VDP's registers was broken into by";
    default:
        return "a transfer of video memory was broken into by";
    }
}

GfFault gf_msx_address_race(uint32_t instruction, int port, uint32_t other) {
    GfFault fault = {GF_HAZARD_ADDRESS_RACE, .instruction = instruction, .subject_kind = GF_SUBJECT_CODE,
                     .subject = other};
    return with_detail(fault, race_detail(port));
}

static GfFault access_of(GfFaultKind kind, uint32_t instruction, GfAccess access, uint16_t address) {
    return (GfFault){kind, .instruction = instruction, .access = access, .address = address, .size = 1};
}

GfFault gf_msx_uninitialised_read(uint32_t instruction, uint16_t address) {
    return access_of(GF_HAZARD_UNINITIALISED_READ, instruction, GF_ACCESS_READ, address);
}

/* MSXgl's Print_SetMode, which nearly all its games call, stores a field of four bits that is alone in its
   byte. The other four are only carried along. */
bool gf_msx_is_harmless_read(const uint8_t code[GF_MSX_CODE_AT_FAULT]) {
    /* rrd; ld a, c; rld; ld a, (hl); and 0x0F */
    static const uint8_t set_mode[] = {0xED, 0x67, 0x79, 0xED, 0x6F, 0x7E, 0xE6, 0x0F};
    return memcmp(code, set_mode, sizeof set_mode) == 0;
}

#define USE_REAL_BIOS "set the option \"machine\" to one with a real BIOS"

GfFault gf_msx_jump_into_padding(uint32_t instruction) {
    GfFault fault = {GF_CRASH_BAD_JUMP, .instruction = instruction};
    if (instruction >> GF_BANK_SHIFT == GF_MSX_FIRMWARE_BANK)
        return with_detail(fault, "C-BIOS has only zeros where BASIC would be; " USE_REAL_BIOS);
    return with_detail(fault, "the CPU has run through the zeros that pad the ROM");
}

GfFault gf_msx_stack_overflow(uint32_t instruction, uint16_t hit, bool is_heap) {
    GfFault fault = {GF_CRASH_STACK_OVERFLOW, .instruction = instruction};
    if (is_heap)
        return with_detail(fault, "the stack has grown into MSXgl's heap");
    fault.subject_kind = GF_SUBJECT_DATA;
    fault.subject = hit;
    return with_detail(fault, "the stack has grown into");
}

static const struct {
    const char *text, *detail;
} bios_errors[GF_MSX_BIOS_ERRORS] = {
    {"CALLED NON EXISTING BASIC", "C-BIOS stops with \"CALLED NON EXISTING BASIC\"; " USE_REAL_BIOS},
    {"STACK ERROR",
     "C-BIOS stops with \"STACK ERROR\": the game has returned to it; look for a pop or a ret too many"},
    {"\r\n\r\nNo cartridge found", "C-BIOS stops with \"No cartridge found\": the game must start from its "
                                   "header's INIT, and never return"},
};

/* C-BIOS loads the text's address into DE or HL just before it prints it. */
uint16_t gf_msx_find_bios_error(const uint8_t bios[GF_MSX_PAGE_SIZE], int screen) {
    static const uint8_t loads[] = {0x11, 0x21};
    const char *words = bios_errors[screen].text;
    const uint8_t *text = memmem(bios, GF_MSX_PAGE_SIZE, words, strlen(words));
    for (size_t i = 0; text && i < sizeof loads; i++) {
        uint8_t code[] = {loads[i], (uint8_t)(text - bios), (uint8_t)((text - bios) >> 8)};
        const uint8_t *load = memmem(bios, GF_MSX_PAGE_SIZE, code, sizeof code);
        if (load)
            return (uint16_t)(load - bios);
    }
    return 0;
}

GfFault gf_msx_bios_error(uint32_t instruction, int screen) {
    return with_detail((GfFault){GF_CRASH_FATAL_CALL, .instruction = instruction},
                       bios_errors[screen].detail);
}

enum { STORE_A_AT_BC = 0x02, STORE_A_AT_DE = 0x12, STORE_HL_DIRECT = 0x22, STORE_A_DIRECT = 0x32 };
enum { STORE_CONSTANT_AT_HL = 0x36, STORE_TO_LOAD = 0x08 };

static bool stores_at_hl(uint8_t opcode) {
    return (opcode & 0xF8) == 0x70 || opcode == STORE_CONSTANT_AT_HL;
}

/* A load of a register from (hl), or arithmetic with it. */
static bool loads_from_hl(uint8_t opcode) {
    return opcode >= 0x40 && opcode < 0xC0 && (opcode & 7) == 6 && !stores_at_hl(opcode);
}

static bool reads_back(const GfZ80Instruction *store, const uint8_t *next) {
    uint8_t opcode = store->bytes[0];
    if (stores_at_hl(opcode))
        return loads_from_hl(*next);
    if (opcode == STORE_A_AT_BC || opcode == STORE_A_AT_DE)
        return *next == opcode + STORE_TO_LOAD;
    if (opcode == STORE_A_DIRECT || opcode == STORE_HL_DIRECT)
        return *next == opcode + STORE_TO_LOAD && gf_le16(next + 1) == gf_le16(store->bytes + 1);
    return false;
}

/* A search writes a byte, and looks at once whether it stayed. */
static bool is_probe(const GfMsxRomWrite *write) {
    /* nop, cpl, and copies between A and B or C */
    static const uint8_t harmless_steps[] = {0x00, 0x2F, 0x47, 0x4F, 0x78, 0x79};
    enum { MOST_STEPS = 3 };
    GfZ80Instruction store = gf_z80_decode(write->code, 0);
    const uint8_t *next = write->code + store.length;
    for (int step = 0; step < MOST_STEPS && memchr(harmless_steps, *next, sizeof harmless_steps); step++)
        next++;
    return reads_back(&store, next);
}

/* The BIOS's WRSLT does its write from here. A game that calls it for a ROM is trying each slot in turn. */
static bool is_write_to_named_slot(uint32_t instruction) {
    enum { WRPRIM = 0xF385, WRPRIM_SIZE = 7 };
    return instruction - WRPRIM < WRPRIM_SIZE;
}

static bool is_push_past_ram(const GfMsxRomWrite *write) {
    enum { LARGEST_FRAME = 256 };
    return abs(write->address - write->sp) <= 2 && write->address >= GF_MSX_RAM - LARGEST_FRAME;
}

bool gf_msx_judge_rom_write(GfMsxRamSearch *search, const GfMsxRomWrite *write, GfFault *fault) {
    if (is_write_to_named_slot(write->instruction))
        return false;
    if (is_probe(write)) {
        *search = (GfMsxRamSearch){true, write->address};
        return false;
    }
    /* It puts back the byte that was there. */
    if (search->has_probed && search->probed == write->address)
        return false;
    if (is_push_past_ram(write))
        *fault = with_detail((GfFault){GF_CRASH_STACK_OVERFLOW, .instruction = write->instruction},
                             "the stack has grown through all of RAM");
    else
        *fault = access_of(GF_HAZARD_ROM_WRITE, write->instruction, GF_ACCESS_WRITE, write->address);
    return true;
}
