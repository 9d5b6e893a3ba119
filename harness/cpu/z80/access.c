#include "cpu/z80/access.h"

static bool is_prefix(uint8_t byte) {
    return byte == GF_Z80_BITS || byte == GF_Z80_WITH_IX || byte == GF_Z80_EXTENDED || byte == GF_Z80_WITH_IY;
}

/* A block instruction goes on at itself until it is done. */
static bool may_go_on_at(const GfZ80Memory *memory, uint16_t start, uint16_t next) {
    GfZ80Instruction instruction = gf_z80_fetch(memory, start);
    bool repeats = instruction.bytes[0] == GF_Z80_EXTENDED && next == start;
    return instruction.flow != GF_Z80_PLAIN || instruction.next == next || repeats;
}

/* Decoding that starts inside an instruction falls into step after a few more. */
static bool is_reached_from_behind(const GfZ80Memory *memory, uint16_t address) {
    enum { RUN_UP = 16 };
    int left = RUN_UP;
    while (left > 0)
        left -= gf_z80_fetch(memory, (uint16_t)(address - left)).length;
    return left == 0;
}

uint16_t gf_z80_instruction_start(const GfZ80Memory *memory, uint16_t opcode, uint16_t next) {
    uint16_t prefix = opcode - 1;
    if (!is_prefix(gf_z80_peek(memory, prefix)) || !may_go_on_at(memory, prefix, next))
        return opcode;
    if (!may_go_on_at(memory, opcode, next))
        return prefix;
    return is_reached_from_behind(memory, prefix) ? prefix : opcode;
}
