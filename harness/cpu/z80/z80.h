/* What a tap needs to know of the Z80's instructions: their lengths, and how they change the flow. */
#pragma once

#include "cpu/cpu.h"

enum { GF_Z80_ADDRESSES = 0x10000 };

/* The CPU's address space, read with no side effect. */
typedef struct {
    uint8_t (*peek)(void *user, uint16_t address);
    void *user;
} GfZ80Memory;

enum {
    GF_Z80_LONGEST = 4,
    GF_Z80_CARRY = 0x01,
    GF_Z80_PARITY = 0x04,
    GF_Z80_ZERO = 0x40,
    GF_Z80_SIGN = 0x80
};
enum { GF_Z80_BITS = 0xCB, GF_Z80_WITH_IX = 0xDD, GF_Z80_EXTENDED = 0xED, GF_Z80_WITH_IY = 0xFD };

typedef enum { GF_Z80_PLAIN, GF_Z80_JUMP, GF_Z80_CALL, GF_Z80_RETURN, GF_Z80_HALT } GfZ80Flow;

/* Where an instruction finds its target. */
typedef enum {
    GF_Z80_FROM_OPERAND,
    GF_Z80_FROM_OFFSET,
    GF_Z80_FROM_OPCODE, /* rst */
    GF_Z80_FROM_STACK,
    GF_Z80_FROM_HL,
    GF_Z80_FROM_IX,
    GF_Z80_FROM_IY
} GfZ80Source;

typedef struct {
    uint8_t bytes[GF_Z80_LONGEST];
    uint8_t length;
    uint16_t next; /* the address that follows it */
    GfZ80Flow flow;

    /* The rest holds only for jumps, calls and returns. */
    GfZ80Source source;
    uint16_t target;               /* if the instruction itself holds it */
    uint8_t flag_mask, flag_value; /* it is taken when those flags have that value */
    bool counts;                   /* djnz: it is taken unless B is 1 */
    bool ends_interrupt;           /* reti and retn */
    uint8_t cycles;                /* when taken, with no wait states */
    uint8_t opcode_fetches;        /* 2 with a prefix */
} GfZ80Instruction;

/* Decodes `bytes` as if they lay at `address`. */
GfZ80Instruction gf_z80_decode(const uint8_t bytes[GF_Z80_LONGEST], uint16_t address);
GfZ80Instruction gf_z80_fetch(const GfZ80Memory *memory, uint16_t address);
/* The length of the routine that starts `code`: to the first return or jump that nothing in it jumps past.
   It is all `most` bytes if that cannot be told. */
uint32_t gf_z80_routine_size(const uint8_t *code, uint16_t address, uint32_t most);

/* An address as symbols and events have it, for code in a bank. */
static inline uint32_t gf_z80_in_bank(uint32_t bank, uint16_t address) {
    return bank << GF_BANK_SHIFT | address;
}

static inline uint8_t gf_z80_peek(const GfZ80Memory *memory, uint16_t address) {
    return memory->peek(memory->user, address);
}

static inline uint16_t gf_z80_peek_word(const GfZ80Memory *memory, uint16_t address) {
    return (uint16_t)(gf_z80_peek(memory, address) | gf_z80_peek(memory, address + 1) << 8);
}

static inline bool gf_z80_is_conditional(const GfZ80Instruction *instruction) {
    return instruction->flag_mask || instruction->counts;
}

static inline bool gf_z80_holds_target(const GfZ80Instruction *instruction) {
    GfZ80Source source = instruction->source;
    return source == GF_Z80_FROM_OPERAND || source == GF_Z80_FROM_OFFSET || source == GF_Z80_FROM_OPCODE;
}

/* Whether it is a jump, a call or a return that is taken with these registers. */
static inline bool gf_z80_is_taken(const GfZ80Instruction *instruction, uint8_t flags, uint8_t b) {
    if (instruction->flow == GF_Z80_PLAIN || instruction->flow == GF_Z80_HALT)
        return false;
    return instruction->counts ? b != 1 : (flags & instruction->flag_mask) == instruction->flag_value;
}

/* Whether it is a jump that holds this target, is taken with these flags, and changes no register. */
static inline bool gf_z80_jumps_to(const GfZ80Instruction *instruction, uint16_t target, uint8_t flags) {
    return instruction->flow == GF_Z80_JUMP && !instruction->counts && gf_z80_holds_target(instruction) &&
           instruction->target == target && gf_z80_is_taken(instruction, flags, 0);
}
