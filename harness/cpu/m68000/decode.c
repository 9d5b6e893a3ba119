/* The length and the cycles of every 68000 instruction, by the tables of Motorola's manual. */
#include "base/bytes.h"
#include "cpu/instruction.h"
#include "cpu/m68000/instructions.h"

/* The addressing modes, in the order of their encodings. */
enum { DN, AN, INDIRECT, POSTINCREMENT, PREDECREMENT, OFFSET, INDEX, SHORT, LONG, PC_OFFSET, PC_INDEX, DATA };
enum { MODES = 15 };
static const uint8_t operand_bytes[MODES] = {0, 0, 0, 0, 0, 2, 2, 2, 4, 2, 2, 2};
static const uint8_t word_cycles[MODES] = {0, 0, 4, 4, 6, 8, 10, 8, 12, 8, 10, 4};
static const uint8_t lea_cycles[MODES] = {0, 0, 4, 0, 0, 8, 12, 8, 12, 8, 12};

/* The two bits of size that most opcodes have. Their fourth value selects other instructions. */
enum { SIZE_LONG = 2, NO_SIZE = 3 };
/* All else is so regular that these take nearly all of the cycles that are left over. */
enum { SHIFT_VARIABILITY = 500, MULTIPLY_VARIABILITY = 1000, DIVIDE_VARIABILITY = 2000 };

static int mode_of(int mode, int number) {
    return mode < 7 ? mode : 7 + number;
}

static int source_mode(uint16_t opcode) {
    return mode_of(opcode >> 3 & 7, opcode & 7);
}

static int size_of(uint16_t opcode) {
    return opcode >> 6 & 3;
}

static GfInstruction fixed(uint32_t size, uint32_t cycles) {
    return (GfInstruction){.size = size, .cycles = cycles};
}

static GfInstruction with_operand(GfInstruction instruction, int mode, bool is_long) {
    instruction.size += operand_bytes[mode] + (mode == DATA && is_long ? 2 : 0);
    instruction.cycles += word_cycles[mode] + (mode > AN && is_long ? 4 : 0);
    return instruction;
}

static GfInstruction reading(uint16_t opcode, uint32_t cycles, bool is_long) {
    return with_operand(fixed(2, cycles), source_mode(opcode), is_long);
}

/* One that changes its operand, and takes `long_cycles` for a long in a register. */
static GfInstruction changing(uint16_t opcode, uint32_t long_cycles) {
    bool is_long = size_of(opcode) == SIZE_LONG;
    if (source_mode(opcode) == DN)
        return fixed(2, is_long ? long_cycles : 4);
    return reading(opcode, is_long ? 12 : 8, is_long);
}

/* Adds the words of data that come before the operand's. */
static GfInstruction with_words(GfInstruction instruction, uint32_t words) {
    instruction.size += 2 * words;
    instruction.cycles += 4 * words;
    return instruction;
}

static GfInstruction varying(GfInstruction instruction, uint32_t variability) {
    instruction.variability = variability;
    return instruction;
}

static GfInstruction decode_bit(uint16_t opcode) {
    static const uint8_t in_register[] = {6, 8, 10, 8}; /* BTST, BCHG, BCLR and BSET */
    if (source_mode(opcode) == DN)
        return fixed(2, in_register[size_of(opcode)]);
    return reading(opcode, size_of(opcode) ? 8 : 4, false);
}

static GfInstruction decode_immediate(uint16_t opcode) {
    enum { MOVEP = 0x0108, BIT_BY_REGISTER = 0x0100, BIT_BY_NUMBER = 0x0800, CMPI = 0x0C00 };
    bool is_long = size_of(opcode) == SIZE_LONG;
    if ((opcode & 0x0138) == MOVEP)
        return fixed(4, size_of(opcode) & 1 ? 24 : 16);
    if (opcode & BIT_BY_REGISTER)
        return decode_bit(opcode);
    if ((opcode & 0x0F00) == BIT_BY_NUMBER)
        return with_words(decode_bit(opcode), 1);
    if (source_mode(opcode) == DATA) /* to CCR or SR */
        return fixed(4, 20);
    if ((opcode & 0x0F00) != CMPI)
        return with_words(changing(opcode, 8), 1 + is_long);
    return with_words(reading(opcode, is_long && source_mode(opcode) == DN ? 6 : 4, is_long), 1 + is_long);
}

static GfInstruction decode_move(uint16_t opcode) {
    bool is_long = opcode >> 12 == 2;
    int destination = mode_of(opcode >> 6 & 7, m68000_destination_register(opcode));
    return with_operand(reading(opcode, 4, is_long), destination == PREDECREMENT ? INDIRECT : destination,
                        is_long);
}

static GfInstruction decode_movem(uint16_t opcode, uint16_t registers) {
    enum { TO_REGISTERS = 0x0400, OF_LONGS = 0x0040 };
    uint32_t cycles = (uint32_t)__builtin_popcount(registers) * (opcode & OF_LONGS ? 8 : 4);
    int mode = source_mode(opcode) == PREDECREMENT ? INDIRECT : source_mode(opcode);
    return with_operand(fixed(4, cycles + (opcode & TO_REGISTERS ? 8 : 4)), mode, false);
}

static GfInstruction decode_miscellaneous(uint16_t opcode, uint16_t next) {
    int mode = source_mode(opcode);
    if ((opcode & 0xFFF8) == 0x4E50) /* LINK */
        return fixed(4, 16);
    if ((opcode & 0xFFF8) == 0x4E58) /* UNLK */
        return fixed(2, 12);
    if ((opcode & 0xFFC0) == 0x4E40) /* NOP, STOP, TRAP and their like */
        return fixed(opcode == M68000_STOP ? 4 : 2, 4);
    if ((opcode & 0x01C0) == 0x01C0) /* LEA */
        return fixed(2 + operand_bytes[mode], lea_cycles[mode]);
    if (opcode & 0x0100) /* CHK */
        return reading(opcode, 10, false);
    if ((opcode & 0xFF38) == 0x4800) /* SWAP and EXT */
        return fixed(2, 4);
    if ((opcode & 0xFFC0) == 0x4840) /* PEA */
        return fixed(2 + operand_bytes[mode], 8 + lea_cycles[mode]);
    if ((opcode & 0xFB80) == 0x4880)
        return decode_movem(opcode, next);
    if ((opcode & 0xFDC0) == 0x44C0) /* MOVE to CCR or SR */
        return reading(opcode, 12, false);
    if (size_of(opcode) == NO_SIZE) /* MOVE from SR, and TAS */
        return reading(opcode, mode == DN ? 6 : 8, false);
    if ((opcode & 0xFF00) == 0x4A00) /* TST */
        return reading(opcode, 4, size_of(opcode) == SIZE_LONG);
    return changing(opcode, 6);
}

/* ADDQ, SUBQ and Scc. */
static GfInstruction decode_quick(uint16_t opcode) {
    return source_mode(opcode) == AN ? fixed(2, 8) : changing(opcode, 8);
}

/* OR, SUB, CMP, AND and ADD fill a line each, and leave gaps for others. */
enum { LINE_OR = 8, LINE_SUB, LINE_CMP = 11, LINE_AND, LINE_ADD, LINE_SHIFT };

static GfInstruction decode_into_register(uint16_t opcode, bool is_long, uint32_t word_cycles_taken) {
    int mode = source_mode(opcode);
    bool is_slower = opcode >> 12 != LINE_CMP && (mode <= AN || mode == DATA);
    uint32_t long_cycles = is_slower ? 8 : 6;
    return reading(opcode, is_long ? long_cycles : word_cycles_taken, is_long);
}

static GfInstruction decode_arithmetic(uint16_t opcode) {
    int line = opcode >> 12, mode = source_mode(opcode);
    bool is_long = size_of(opcode) == SIZE_LONG, is_reversed = opcode & 0x0100;
    if (size_of(opcode) == NO_SIZE && line == LINE_OR)
        return varying(reading(opcode, is_reversed ? 120 : 76, false), DIVIDE_VARIABILITY);
    if (size_of(opcode) == NO_SIZE && line == LINE_AND)
        return varying(reading(opcode, 38, false), MULTIPLY_VARIABILITY);
    if (size_of(opcode) == NO_SIZE) /* ADDA, SUBA and CMPA */
        return decode_into_register(opcode, is_reversed, line == LINE_CMP ? 6 : 8);
    if (!is_reversed)
        return decode_into_register(opcode, is_long, 4);
    if (mode <= AN && (line == LINE_OR || line == LINE_AND)) /* EXG, ABCD and SBCD */
        return fixed(2, 6);
    if (mode == AN && line == LINE_CMP) /* CMPM */
        return fixed(2, is_long ? 20 : 12);
    if (mode == AN) /* ADDX and SUBX in memory */
        return fixed(2, is_long ? 30 : 18);
    return changing(opcode, 8);
}

static GfInstruction decode_shift(uint16_t opcode) {
    enum { BY_REGISTER = 0x0020 };
    if (size_of(opcode) == NO_SIZE)
        return reading(opcode, 8, false);
    uint32_t cycles = size_of(opcode) == SIZE_LONG ? 8 : 6, count = m68000_destination_register(opcode);
    if (opcode & BY_REGISTER)
        return varying(fixed(2, cycles), SHIFT_VARIABILITY);
    return fixed(2, cycles + 2 * (count ? count : 8));
}

static GfInstruction decode_plain(uint16_t opcode, uint16_t next) {
    int line = opcode >> 12;
    if (line == 0)
        return decode_immediate(opcode);
    if (m68000_moves(opcode))
        return decode_move(opcode);
    if (line == 4)
        return decode_miscellaneous(opcode, next);
    if (line == 5)
        return decode_quick(opcode);
    if (line == 7) /* MOVEQ */
        return fixed(2, 4);
    return line == LINE_SHIFT ? decode_shift(opcode) : decode_arithmetic(opcode);
}

/* Bcc, BRA, BSR and DBcc. */
static GfInstruction decode_relative(uint16_t opcode, uint16_t next, uint32_t address) {
    enum { TO_SUBROUTINE = 1 }; /* condition 0 is "always" */
    GfInstruction branch = {M68000_DECREMENT_LENGTH, GF_JUMPS, .is_conditional = true, .has_target = true,
                            .cycles = 14};
    if (gf_m68000_kind(opcode) != M68000_DECREMENT) {
        int condition = opcode >> 8 & 0xF;
        branch.size = m68000_branch_length(opcode);
        branch.cycles = branch.size == 2 ? 8 : 12;
        branch.is_conditional = condition > TO_SUBROUTINE;
        branch.flow = condition == TO_SUBROUTINE ? GF_CALLS : GF_JUMPS;
    }
    branch.target = address + 2 + (uint32_t)(branch.size == 2 ? (int8_t)opcode : (int16_t)next);
    return branch;
}

/* JMP and JSR. */
static GfInstruction decode_jump(const uint8_t *bytes, uint32_t address, GfInstructionFlow flow) {
    int mode = source_mode(gf_be16(bytes));
    GfInstruction jump = {2U + operand_bytes[mode], flow, .target = gf_be32(bytes + 2)};
    jump.has_target = mode == SHORT || mode == LONG || mode == PC_OFFSET;
    if (mode != LONG)
        jump.target = (mode == PC_OFFSET ? address + 2 : 0) + (uint32_t)(int16_t)gf_be16(bytes + 2);
    return jump;
}

static bool only_tests(uint16_t opcode) {
    enum { BTST = 0x0800, BTST_BY_REGISTER = 0x0100, ANDI = 0x0200, CMPI = 0x0C00, TST = 0x4A00 };
    int mode = source_mode(opcode), line = opcode >> 12;
    if (opcode == M68000_NOP || line == 7 /* MOVEQ */)
        return true;
    if (mode == POSTINCREMENT || mode == PREDECREMENT)
        return false;
    if (m68000_moves(opcode))
        return (opcode & 0x01C0) == 0; /* to a data register */
    if (line == LINE_CMP || line == LINE_AND)
        return !(opcode & 0x0100) && size_of(opcode) != NO_SIZE;
    if ((opcode & 0xFFC0) == BTST || (opcode & 0xF1C0) == BTST_BY_REGISTER)
        return true;
    return (opcode & 0xFF00) == CMPI || (opcode & 0xFF00) == TST || ((opcode & 0xFF00) == ANDI && mode == DN);
}

/* Whether the six bits of an operand name memory that is not on the stack. */
static bool is_variable(unsigned operand) {
    enum { FIRST_INDIRECT = 2, LAST_INDIRECT = 6, FRAME_POINTER = 6, LAST_ABSOLUTE = 1 };
    unsigned mode = operand >> 3 & 7, number = operand & 7;
    if (mode > LAST_INDIRECT)
        return number <= LAST_ABSOLUTE;
    return mode >= FIRST_INDIRECT && number < FRAME_POINTER;
}

static void note_access(GfInstruction *instruction, uint16_t opcode) {
    enum { LEA = 0x41C0, PEA = 0x4840 };
    int line = opcode >> 12;
    bool has_operand = line != 7 && (line != LINE_SHIFT || size_of(opcode) == NO_SIZE);
    bool takes_address = (opcode & 0xF1C0) == LEA || (opcode & 0xFFC0) == PEA || (opcode & 0xFF00) == 0x4E00;
    instruction->loads = has_operand && !takes_address && is_variable(opcode);
    if (m68000_moves(opcode)) {
        instruction->stores = is_variable((opcode >> 3 & 0x38U) | m68000_destination_register(opcode));
        return;
    }
    /* From line 8 up, an operation leaves its result in a register unless this bit is set. */
    bool goes_to_register =
        line >= LINE_OR && line != LINE_SHIFT && (!(opcode & 0x0100) || size_of(opcode) == NO_SIZE);
    instruction->stores = instruction->loads && !instruction->only_tests && !goes_to_register;
}

GfInstruction gf_m68000_decode_instruction(const uint8_t *bytes, uint32_t pointer) {
    uint16_t opcode = gf_be16(bytes), next = gf_be16(bytes + 2);
    if (opcode == M68000_ILLEGAL || opcode == M68000_GCC_TRAP || m68000_is_line_a_or_f(opcode) || pointer % 2)
        return (GfInstruction){.size = 2, .flow = GF_TRAPS};
    M68000Kind kind = gf_m68000_kind(opcode);
    if (kind == M68000_OTHER || kind == M68000_TRAP || kind == M68000_SET_STATUS) {
        GfInstruction plain = decode_plain(opcode, next);
        plain.cycles_if_taken = plain.cycles;
        plain.only_tests = only_tests(opcode);
        note_access(&plain, opcode);
        return plain;
    }
    GfInstruction branch = {.size = 2, .flow = GF_RETURNS};
    if (opcode >= 0x5000)
        branch = decode_relative(opcode, next, pointer);
    else if (kind == M68000_CALL || kind == M68000_JUMP)
        branch = decode_jump(bytes, pointer, kind == M68000_CALL ? GF_CALLS : GF_JUMPS);
    branch.only_tests = kind != M68000_DECREMENT;
    branch.target &= M68000_ADDRESS_MASK;
    branch.cycles_if_taken = (uint32_t)gf_m68000_cycles(opcode);
    if (!branch.is_conditional)
        branch.cycles = branch.cycles_if_taken;
    return branch;
}
