#include "cpu/m68000/turn.h"

#include <stddef.h>

#include "cpu/m68000/instructions.h"

enum { MODE_DATA, MODE_ADDRESS, MODE_INDIRECT, MODE_PUSH = 4, MODE_DISPLACED, MODE_INDEXED, MODE_OTHER };
enum { OTHER_SHORT, OTHER_LONG, OTHER_RELATIVE, OTHER_IMMEDIATE = 4 };
enum { INDEX_IS_LONG = 0x800 };
enum { IF_CARRY_CLEAR = 4, IF_CARRY_SET, IF_OVERFLOW_CLEAR = 8, IF_OVERFLOW_SET, IF_PLUS, IF_MINUS };

static uint32_t size_mask(int size) {
    return UINT32_MAX >> (32 - size * 8);
}

static TurnValue masked(TurnValue value, uint32_t mask) {
    return (TurnValue){value.bits & mask, value.beam & mask, value.device & mask};
}

/* The result of arithmetic, in which any bit may depend on any other. */
static TurnValue mixed(TurnValue a, TurnValue b) {
    return (TurnValue){UINT32_MAX, a.beam | b.beam ? UINT32_MAX : 0, a.device | b.device ? UINT32_MAX : 0};
}

/* The result of an AND, in which a bit that is 0 on either side depends on nothing. */
static TurnValue anded(TurnValue a, TurnValue b) {
    return masked((TurnValue){UINT32_MAX, a.beam | b.beam, a.device | b.device}, a.bits & b.bits);
}

uint16_t gf_turn_fetch(Turn *turn) {
    turn->pc += 2;
    return turn->cpu->read_word(turn->pc - 2);
}

static uint32_t fetch_long(Turn *turn) {
    uint32_t high = gf_turn_fetch(turn);
    return high << 16 | gf_turn_fetch(turn);
}

static TurnValue read_register(Turn *turn, int number) {
    turn->read_first |= 1 << number & ~turn->written;
    return turn->registers[number];
}

static void write_register(Turn *turn, int number, TurnValue value) {
    turn->written |= 1 << number;
    turn->registers[number] = value;
}

/* Gives the value, cut to its size. */
static TurnValue set_flags(Turn *turn, TurnValue value, int size) {
    turn->zero = turn->carry = turn->overflow = masked(value, size_mask(size));
    turn->negative = masked(value, 1U << (size * 8 - 1));
    return turn->zero;
}

static bool is_near_stack(const Turn *turn, uint32_t address) {
    enum { REACH = 128 };
    return ((address + REACH - turn->cpu->registers[M68000_SP]) & M68000_ADDRESS_MASK) < 2 * REACH;
}

/* The turn's record of a byte, made on its first use. NULL outside RAM, or if the turn uses too many. */
static TurnByte *ram_byte(Turn *turn, uint32_t address) {
    address &= M68000_ADDRESS_MASK;
    if (turn->cpu->bus->area(address) != M68000_RAM)
        return NULL;
    for (int i = 0; i < turn->ram_used; i++)
        if (turn->ram[i].address == address)
            return &turn->ram[i];
    if (turn->ram_used == TURN_RAM_BYTES) {
        turn->has_effects = true;
        return NULL;
    }
    turn->ram[turn->ram_used] = (TurnByte){.address = address};
    return &turn->ram[turn->ram_used++];
}

static TurnValue read_byte(Turn *turn, uint32_t address) {
    const M68000 *cpu = turn->cpu;
    address &= M68000_ADDRESS_MASK;
    if (cpu->bus->area(address) == M68000_DEVICE) {
        turn->reads_device = true;
        uint8_t beam = cpu->bus->beam_bits(address);
        turn->reads_elsewhere |= !beam && !cpu->bus->beam_bits(address ^ 1);
        return (TurnValue){0xFF, beam, 0xFF & ~beam};
    }
    TurnByte *byte = ram_byte(turn, address);
    if (byte && byte->is_written)
        return byte->value;
    if (byte)
        byte->is_read_first = true;
    turn->reads_memory = true;
    turn->reads_elsewhere |= !byte;
    return (TurnValue){.bits = cpu->read_word(address) >> (address % 2 ? 0 : 8) & 0xFF};
}

static TurnValue read_memory(Turn *turn, uint32_t address, int size) {
    TurnValue value = {0};
    for (int i = 0; i < size; i++) {
        TurnValue byte = read_byte(turn, address + i);
        value = (TurnValue){value.bits << 8 | byte.bits, value.beam << 8 | byte.beam,
                            value.device << 8 | byte.device};
    }
    return value;
}

static void write_memory(Turn *turn, uint32_t address, TurnValue value, int size) {
    /* A poll may use its stack, and keep what it read of the beam in any variable. */
    turn->has_effects |= !is_near_stack(turn, address) && !value.beam;
    for (int i = 0; i < size; i++) {
        int shift = (size - 1 - i) * 8;
        TurnByte *byte = ram_byte(turn, address + i);
        /* A byte that was read first is carried from turn to turn, as a counter is. */
        turn->has_effects |= !byte || byte->is_read_first;
        if (!byte)
            return;
        byte->value =
            masked((TurnValue){value.bits >> shift, value.beam >> shift, value.device >> shift}, 0xFF);
        byte->is_written = true;
    }
}

/* Gives the new value. */
static uint32_t add_to_register(Turn *turn, int number, int bytes) {
    uint32_t sum = read_register(turn, number).bits + bytes;
    write_register(turn, number, (TurnValue){.bits = sum});
    return sum;
}

void gf_turn_push(Turn *turn, TurnValue value, int size) {
    uint32_t sp = add_to_register(turn, M68000_SP, size == 4 ? -4 : -2);
    write_memory(turn, sp, value, size);
}

TurnValue gf_turn_pop(Turn *turn) {
    uint32_t sp = add_to_register(turn, M68000_SP, 4);
    return read_memory(turn, sp - 4, 4);
}

/* Any other mode counts as work: above all, those that step an address register through memory. */
uint32_t gf_turn_address(Turn *turn, uint16_t opcode) {
    int mode = opcode >> 3 & 7, number = opcode & 7;
    uint32_t here = turn->pc;
    if (mode == MODE_INDIRECT)
        return read_register(turn, M68000_A0 + number).bits;
    if (mode == MODE_DISPLACED)
        return read_register(turn, M68000_A0 + number).bits + (int16_t)gf_turn_fetch(turn);
    if (mode == MODE_INDEXED) {
        uint16_t extension = gf_turn_fetch(turn);
        uint32_t index = read_register(turn, extension >> 12).bits;
        return read_register(turn, M68000_A0 + number).bits + (int8_t)extension +
               (extension & INDEX_IS_LONG ? (int32_t)index : (int16_t)index);
    }
    if (mode == MODE_OTHER && number == OTHER_SHORT)
        return (int16_t)gf_turn_fetch(turn);
    if (mode == MODE_OTHER && number == OTHER_LONG)
        return fetch_long(turn);
    if (mode == MODE_OTHER && number == OTHER_RELATIVE)
        return here + (int16_t)gf_turn_fetch(turn);
    turn->has_effects = true;
    return 0;
}

static TurnValue fetch_immediate(Turn *turn, int size) {
    return (TurnValue){.bits = size == 4 ? fetch_long(turn) : gf_turn_fetch(turn) & size_mask(size)};
}

static TurnValue read_operand(Turn *turn, uint16_t opcode, int size) {
    int mode = opcode >> 3 & 7;
    if (mode <= MODE_ADDRESS)
        return masked(read_register(turn, opcode & 15), size_mask(size));
    if (mode == MODE_OTHER && (opcode & 7) == OTHER_IMMEDIATE)
        return fetch_immediate(turn, size);
    return read_memory(turn, gf_turn_address(turn, opcode), size);
}

/* Writes to the instruction's operand, which must be a data register. */
static void write_operand(Turn *turn, uint16_t opcode, TurnValue value) {
    turn->has_effects |= (opcode >> 3 & 7) != MODE_DATA;
    write_register(turn, opcode & 7, value);
}

TurnValue gf_turn_condition(const Turn *turn, uint16_t opcode) {
    int code = opcode >> 8 & 15;
    if (code == IF_CARRY_CLEAR || code == IF_CARRY_SET)
        return turn->carry;
    if (code == IF_OVERFLOW_CLEAR || code == IF_OVERFLOW_SET)
        return turn->overflow;
    return code == IF_PLUS || code == IF_MINUS ? turn->negative : turn->zero;
}

/* `destination` has a mode and a register, as the low bits of an opcode do. */
static void move_to(Turn *turn, uint16_t destination, TurnValue value, int size) {
    int mode = destination >> 3 & 7, number = destination & 7;
    if (mode == MODE_ADDRESS) {
        value.bits = size == 2 ? (uint32_t)(int16_t)value.bits : value.bits;
        write_register(turn, M68000_A0 + number, value);
        return;
    }
    set_flags(turn, value, size);
    if (mode == MODE_DATA)
        write_register(turn, number, value);
    else if (mode == MODE_PUSH && M68000_A0 + number == M68000_SP)
        gf_turn_push(turn, value, size);
    else
        write_memory(turn, gf_turn_address(turn, destination), value, size);
}

static void move(Turn *turn, uint16_t opcode) {
    static const int sizes[] = {0, 1, 4, 2};
    int size = sizes[opcode >> 12];
    move_to(turn, (opcode >> 3 & 0x38) | (opcode >> 9 & 7), read_operand(turn, opcode, size), size);
}

static void test_bit(Turn *turn, uint16_t opcode, uint32_t bit) {
    int size = (opcode >> 3 & 7) == MODE_DATA ? 4 : 1;
    turn->zero = masked(read_operand(turn, opcode, size), 1U << bit % (size * 8));
}

static uint32_t shifted(uint32_t bits, bool left, int count) {
    return left ? bits << count : bits >> count;
}

/* A rotation is read as a shift, since no poll needs the bits that wrap round. */
static void shift(Turn *turn, uint16_t opcode, int size) {
    enum { LEFT = 0x100, COUNT_IN_REGISTER = 0x20 };
    bool left = opcode & LEFT;
    int count = opcode >> 9 & 7;
    if (opcode & COUNT_IN_REGISTER)
        count = (int)(read_register(turn, count).bits % 32);
    else if (count == 0)
        count = 8;
    TurnValue old = masked(read_register(turn, opcode & 7), size_mask(size));
    TurnValue value = {shifted(old.bits, left, count), shifted(old.beam, left, count),
                       shifted(old.device, left, count)};
    write_register(turn, opcode & 7, set_flags(turn, value, size));
    turn->carry = masked(old, 1U << ((left ? size * 8 - count : count - 1) & 31));
}

/* The line of instructions with an immediate source, and BTST. */
static void compute_with_immediate(Turn *turn, uint16_t opcode, int size) {
    enum { ANDI = 0x02, BTST = 0x08, CMPI = 0x0C, BTST_BY_REGISTER = 0x0100 };
    if ((opcode & 0xF1C0) == BTST_BY_REGISTER) {
        test_bit(turn, opcode, read_register(turn, opcode >> 9 & 7).bits);
    } else if ((opcode & 0xFFC0) == BTST << 8) {
        test_bit(turn, opcode, gf_turn_fetch(turn));
    } else if (opcode & BTST_BY_REGISTER || opcode >> 8 == BTST || size > 4) {
        turn->has_effects = true;
    } else {
        TurnValue data = fetch_immediate(turn, size), old = read_operand(turn, opcode, size);
        TurnValue result = set_flags(turn, opcode >> 8 == ANDI ? anded(old, data) : mixed(old, data), size);
        if (opcode >> 8 != CMPI)
            write_operand(turn, opcode, result);
    }
}

/* GCC tests the low bits of a word by moving it into the condition codes. */
static void move_to_flags(Turn *turn, TurnValue value) {
    turn->carry = masked(value, M68000_SR_CARRY);
    turn->overflow = masked(value, M68000_SR_OVERFLOW);
    turn->zero = masked(value, M68000_SR_ZERO);
    turn->negative = masked(value, M68000_SR_NEGATIVE);
}

static void link_frame(Turn *turn, int number) {
    gf_turn_push(turn, read_register(turn, number), 4);
    write_register(turn, number, read_register(turn, M68000_SP));
    add_to_register(turn, M68000_SP, (int16_t)gf_turn_fetch(turn));
}

static void unlink_frame(Turn *turn, int number) {
    write_register(turn, M68000_SP, read_register(turn, number));
    write_register(turn, number, gf_turn_pop(turn));
}

/* ADDQ and SUBQ. */
static void add_quick(Turn *turn, uint16_t opcode, int size) {
    enum { SUBTRACT = 0x100 };
    int amount = opcode >> 9 & 7 ? opcode >> 9 & 7 : 8;
    if ((opcode & 0x3F) == M68000_SP)
        add_to_register(turn, M68000_SP, opcode & SUBTRACT ? -amount : amount);
    else
        write_operand(turn, opcode,
                      set_flags(turn, mixed(read_operand(turn, opcode, size), (TurnValue){0}), size));
}

static void compute_with_one_operand(Turn *turn, uint16_t opcode, int size) {
    enum { LEA = 0x41C0, TO_FLAGS = 0x44C0, PEA = 0x4840, EXT = 0x4880, LINK = 0x4E50, UNLK = 0x4E58 };
    enum { CLR = 0x42, NEG = 0x44, NOT = 0x46, TST = 0x4A };
    int group = size <= 4 ? opcode >> 8 : 0;
    if ((opcode & 0xF1C0) == LEA)
        write_register(turn, M68000_A0 + (opcode >> 9 & 7),
                       (TurnValue){.bits = gf_turn_address(turn, opcode)});
    else if ((opcode & 0xFFC0) == TO_FLAGS)
        move_to_flags(turn, read_operand(turn, opcode, 2));
    else if ((opcode & 0xFFC0) == PEA)
        gf_turn_push(turn, (TurnValue){.bits = gf_turn_address(turn, opcode)}, 4);
    else if ((opcode & 0xFFF8) == LINK)
        link_frame(turn, M68000_A0 + (opcode & 7));
    else if ((opcode & 0xFFF8) == UNLK)
        unlink_frame(turn, M68000_A0 + (opcode & 7));
    else if ((opcode & 0xFFB8) == EXT)
        write_operand(turn, opcode, set_flags(turn, read_operand(turn, opcode, 4), size / 2));
    else if (group == TST)
        set_flags(turn, read_operand(turn, opcode, size), size);
    else if (group == CLR)
        move_to(turn, opcode, (TurnValue){0}, size);
    else if (group == NEG || group == NOT) {
        TurnValue value = read_operand(turn, opcode, size);
        value.bits = UINT32_MAX;
        write_operand(turn, opcode, set_flags(turn, value, size));
    } else if (opcode != M68000_NOP)
        turn->has_effects = true;
}

/* OR, SUB, CMP, EOR, AND and ADD. */
static void compute_with_register(Turn *turn, uint16_t opcode, int size) {
    enum { COMPARE_OR_EOR = 0xB, AND = 0xC, INTO_OPERAND = 0x100 };
    int line = opcode >> 12, number = opcode >> 9 & 7;
    if (size > 4) { /* of these forms, only CMPA changes no register */
        turn->has_effects |= line != COMPARE_OR_EOR;
        TurnValue source = read_operand(turn, opcode, opcode & INTO_OPERAND ? 4 : 2);
        set_flags(turn, mixed(source, read_register(turn, M68000_A0 + number)), 4);
        return;
    }
    TurnValue source = read_operand(turn, opcode, size), old = read_register(turn, number);
    TurnValue result = set_flags(turn, line == AND ? anded(source, old) : mixed(source, old), size);
    if (opcode & INTO_OPERAND) {
        turn->has_effects |= line != COMPARE_OR_EOR;
        write_operand(turn, opcode, result);
    } else if (line != COMPARE_OR_EOR) {
        write_register(turn, number, result);
    }
}

/* Most instructions have their size in bits 6 and 7. A size above 4 marks a different instruction. */
void gf_turn_compute(Turn *turn, uint16_t opcode) {
    int line = opcode >> 12, size = 1 << (opcode >> 6 & 3);
    if (line == 0x0)
        compute_with_immediate(turn, opcode, size);
    else if (line <= 0x3)
        move(turn, opcode);
    else if (line == 0x4)
        compute_with_one_operand(turn, opcode, size);
    else if (line == 0x5 && size > 4) /* Scc */
        write_operand(turn, opcode, mixed(gf_turn_condition(turn, opcode), (TurnValue){0}));
    else if (line == 0x5)
        add_quick(turn, opcode, size);
    else if (line == 0x7) /* MOVEQ */
        write_register(turn, opcode >> 9 & 7, set_flags(turn, (TurnValue){.bits = (int8_t)opcode}, 4));
    else if (line == 0xE && size <= 4)
        shift(turn, opcode, size);
    else if (line != 0xA && line < 0xE)
        compute_with_register(turn, opcode, size);
    else
        turn->has_effects = true;
}
