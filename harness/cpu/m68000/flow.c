#include "cpu/m68000/flow.h"

#include "base/bytes.h"
#include "cpu/m68000/instructions.h"

enum { BYTE = 1, WORD = 2, LONG = 4, SIZE_IN_OPCODE = -1, NONE = 0 };
enum { JMP_SHORT = 0x4EF8, JMP_LONG = 0x4EF9, JMP_RELATIVE = 0x4EFA };

/* What follows an opcode. Each is a size, or NONE. */
typedef struct {
    uint16_t mask, bits;
    int immediate; /* or a displacement, or a list of registers */
    int operand;   /* whose addressing mode is in the low six bits */
} Format;

/* An opcode has the first row that it matches. */
static const Format formats[] = {
    {0xF138, 0x0108, WORD, NONE},                     /* MOVEP */
    {0xF100, 0x0100, NONE, BYTE},                     /* BTST and its kin, by a register */
    {0xFF00, 0x0800, WORD, BYTE},                     /* the same by a number */
    {0xF03F, 0x003C, WORD, NONE},                     /* ORI, ANDI and EORI to CCR or SR */
    {0xF000, 0x0000, SIZE_IN_OPCODE, SIZE_IN_OPCODE}, /* ADDI and its kin */
    {0xF000, 0x2000, NONE, LONG},                     /* MOVE.L */
    {0xC000, 0x0000, NONE, WORD},                     /* MOVE.B and MOVE.W */
    {0xFFF8, 0x4E50, WORD, NONE},                     /* LINK */
    {0xFFFF, M68000_STOP, WORD, NONE},                /* STOP */
    {0xFFC0, 0x4E40, NONE, NONE},                     /* TRAP, UNLK, NOP, RTS and their neighbours */
    {0xFFB8, 0x4880, NONE, NONE},                     /* EXT */
    {0xFB80, 0x4880, WORD, WORD},                     /* MOVEM */
    {0xF000, 0x4000, NONE, WORD},                     /* the rest of line 4 */
    {0xF0F8, 0x50C8, WORD, NONE},                     /* DBcc */
    {0xF0FF, 0x6000, WORD, NONE},                     /* Bcc and BSR by a word */
    {0xE000, 0x6000, NONE, NONE},                     /* the same by a byte, and MOVEQ */
    {0xF0C0, 0xE0C0, NONE, WORD},                     /* shifts of memory */
    {0xF000, 0xE000, NONE, NONE},                     /* shifts of a register */
    {0xB0C0, 0x80C0, NONE, WORD},                     /* multiplications and divisions */
    {0x01C0, 0x01C0, NONE, LONG},                     /* ADDA.L, SUBA.L and CMPA.L */
    {0, 0, NONE, SIZE_IN_OPCODE},
};

static uint32_t immediate_length(uint16_t opcode, int size) {
    if (size == SIZE_IN_OPCODE)
        return (opcode & 0xC0) == 0x80 ? LONG : WORD;
    return size == BYTE ? WORD : (uint32_t)size;
}

static uint32_t operand_length(uint16_t opcode, int mode, int number, int size) {
    enum { FIRST_DISPLACED = 5, SPECIAL = 7, ABSOLUTE_LONG = 1, IMMEDIATE = 4 };
    if (size == NONE || mode < FIRST_DISPLACED)
        return 0;
    if (mode == SPECIAL && number == IMMEDIATE)
        return immediate_length(opcode, size);
    return mode == SPECIAL && number == ABSOLUTE_LONG ? LONG : WORD;
}

static uint32_t instruction_length(uint16_t opcode) {
    const Format *format = formats;
    while ((opcode & format->mask) != format->bits)
        format++;
    uint32_t length = WORD + immediate_length(opcode, format->immediate);
    length += operand_length(opcode, opcode >> 3 & 7, opcode & 7, format->operand);
    if (m68000_moves(opcode))
        length += operand_length(opcode, opcode >> 6 & 7, m68000_destination_register(opcode), WORD);
    return length;
}

GfFlow gf_m68000_decode_flow(const uint8_t window[GF_FLOW_WINDOW], uint32_t pointer) {
    const uint8_t *code = window + GF_FLOW_MIDDLE;
    uint16_t opcode = gf_be16(code);
    bool is_trap = opcode == M68000_ILLEGAL || opcode == M68000_GCC_TRAP || m68000_is_line_a_or_f(opcode);
    if (is_trap || pointer % WORD != 0)
        return (GfFlow){.kind = GF_FLOW_UNKNOWN};

    GfFlow flow = {.kind = GF_FLOW_JUMP, .next = pointer + instruction_length(opcode)};
    M68000Kind kind = gf_m68000_kind(opcode);
    int16_t word = (int16_t)gf_be16(code + WORD);
    if (kind == M68000_BRANCH) {
        flow.is_conditional = (opcode & 0x0F00) != 0;
        flow.target = pointer + WORD + (m68000_branch_length(opcode) == WORD ? (int8_t)opcode : word);
    } else if (kind == M68000_DECREMENT || opcode == JMP_RELATIVE) {
        flow.is_conditional = kind == M68000_DECREMENT;
        flow.target = pointer + WORD + word;
    } else if (opcode == JMP_SHORT || opcode == JMP_LONG) {
        flow.target = opcode == JMP_LONG ? gf_be32(code + WORD) : (uint32_t)word;
    } else if (kind == M68000_RETURN || kind == M68000_RETURN_FROM_EXCEPTION) {
        flow.kind = GF_FLOW_RETURN;
    } else {
        flow.kind = kind == M68000_JUMP ? GF_FLOW_UNKNOWN : GF_FLOW_NEXT;
    }
    flow.target &= M68000_ADDRESS_MASK;
    return flow;
}
