#include <string.h>

#include "cpu/instruction.h"
#include "cpu/z80/z80.h"

/* Only branches have their true cycles. Any other instruction takes at least those of fetching its bytes. */
enum { CYCLES_PER_BYTE = 3, REPEAT_VARIABILITY = 1000 };

/* LDIR, OTIR and their like. */
static bool repeats(const uint8_t *bytes) {
    return bytes[0] == GF_Z80_EXTENDED && (bytes[1] & 0xF4) == 0xB0;
}

/* To read a register of the VDP, a poll also selects it through a port, with interrupts off. */
static bool only_tests(const uint8_t *bytes) {
    enum {
        NOP = 0x00,
        LOAD_A = 0x3A,
        HALT = 0x76,
        OUT = 0xD3,
        IN = 0xDB,
        AND = 0xE6,
        DI = 0xF3,
        EI = 0xFB,
        CP = 0xFE
    };
    static const uint8_t plain[] = {NOP, LOAD_A, OUT, IN, AND, DI, EI, CP};
    uint8_t opcode = bytes[0];
    if (opcode == GF_Z80_BITS)
        return bytes[1] >> 6 == 1; /* BIT */
    if (opcode == GF_Z80_EXTENDED)
        return (bytes[1] & 0xC6) == 0x40; /* IN and OUT through C */
    bool stores = (opcode & 0xF8) == (HALT & 0xF8) || opcode == 0x36;
    bool loads = ((opcode & 0xC0) == 0x40 || (opcode & 0xC7) == 0x06) && !stores;
    bool is_logic = (opcode & 0xE0) == 0xA0, rotates_a = (opcode & 0xE7) == 0x07;
    return loads || is_logic || rotates_a || memchr(plain, opcode, sizeof plain);
}

/* What IX and IY point to is taken for the stack, where SDCC keeps its locals. */
static bool is_store(const uint8_t *bytes) {
    static const uint8_t plain[] = {0x02, 0x12, 0x22, 0x32, 0x34, 0x35, 0x36, 0xD3};
    if (bytes[0] == GF_Z80_BITS)
        return (bytes[1] & 7) == 6 && bytes[1] >> 6 != 1;
    if (bytes[0] == GF_Z80_EXTENDED) /* LD (nn), OUT (C), and the instructions that move blocks */
        return (bytes[1] & 0xCF) == 0x43 || (bytes[1] & 0xC7) == 0x41 || (bytes[1] & 0xE4) == 0xA0;
    return ((bytes[0] & 0xF8) == 0x70 && bytes[0] != 0x76) || memchr(plain, bytes[0], sizeof plain);
}

static bool is_load(const uint8_t *bytes) {
    static const uint8_t plain[] = {0x0A, 0x1A, 0x2A, 0x3A, 0xDB};
    if (bytes[0] == GF_Z80_BITS)
        return (bytes[1] & 7) == 6;
    if (bytes[0] == GF_Z80_EXTENDED) /* LD from (nn), and IN (C) */
        return (bytes[1] & 0xCF) == 0x4B || (bytes[1] & 0xC7) == 0x40;
    bool reads_hl = bytes[0] >= 0x40 && bytes[0] < 0xC0 && (bytes[0] & 7) == 6 && bytes[0] != 0x76;
    return reads_hl || memchr(plain, bytes[0], sizeof plain);
}

GfInstruction gf_z80_decode_instruction(const uint8_t *bytes, uint32_t pointer) {
    GfZ80Instruction decoded = gf_z80_decode(bytes, (uint16_t)pointer);
    uint32_t cycles = 1 + CYCLES_PER_BYTE * decoded.length;
    GfInstruction instruction = {.size = decoded.length,
                                 .only_tests = only_tests(bytes),
                                 .loads = is_load(bytes),
                                 .stores = is_store(bytes),
                                 .cycles = cycles,
                                 .cycles_if_taken = cycles,
                                 .variability = repeats(bytes) ? REPEAT_VARIABILITY : 0};
    if (decoded.flow == GF_Z80_PLAIN || decoded.flow == GF_Z80_HALT)
        return instruction;
    instruction.cycles_if_taken = decoded.cycles;
    instruction.only_tests = !decoded.counts;
    instruction.has_target = gf_z80_holds_target(&decoded);
    instruction.target = decoded.target;
    instruction.is_conditional = gf_z80_is_conditional(&decoded);
    if (decoded.flow == GF_Z80_CALL)
        instruction.flow = GF_CALLS;
    else
        instruction.flow = decoded.flow == GF_Z80_JUMP ? GF_JUMPS : GF_RETURNS;
    return instruction;
}
