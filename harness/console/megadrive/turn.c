#include "turn.h"

#include "cartridge.h"
#include "vdp.h"

enum { MODE_DATA, MODE_ADDRESS, MODE_INDIRECT, MODE_PUSH = 4, MODE_DISPLACED, MODE_INDEXED, MODE_OTHER };
enum { OTHER_SHORT, OTHER_LONG, OTHER_RELATIVE, OTHER_IMMEDIATE = 4 };
enum { IF_CARRY_CLEAR = 4, IF_CARRY_SET, IF_OVERFLOW_CLEAR = 8, IF_OVERFLOW_SET, IF_PLUS, IF_MINUS };

static uint32_t size_mask(int size) {
    return UINT32_MAX >> (32 - size * 8);
}

static Value masked(Value value, uint32_t mask) {
    return (Value){value.bits & mask, value.blank & mask, value.device & mask};
}

/* The result of arithmetic, in which any bit may depend on any other. */
static Value mixed(Value a, Value b) {
    return (Value){UINT32_MAX, a.blank | b.blank ? UINT32_MAX : 0, a.device | b.device ? UINT32_MAX : 0};
}

static Value both(Value a, Value b) {
    return masked((Value){UINT32_MAX, a.blank | b.blank, a.device | b.device}, a.bits & b.bits);
}

uint16_t gf_turn_fetch(Turn *turn) {
    turn->pc += 2;
    return turn->cpu->word(turn->pc - 2);
}

static uint32_t fetch_long(Turn *turn) {
    uint32_t high = gf_turn_fetch(turn);
    return high << 16 | gf_turn_fetch(turn);
}

static Value get(Turn *turn, int number) {
    turn->inherited |= 1 << number & ~turn->written;
    return turn->registers[number];
}

static void put(Turn *turn, int number, Value value) {
    turn->written |= 1 << number;
    turn->registers[number] = value;
}

static Value set_flags(Turn *turn, Value value, int size) {
    turn->zero = turn->carry = turn->overflow = masked(value, size_mask(size));
    turn->negative = masked(value, 1U << (size * 8 - 1));
    return turn->zero;
}

static bool is_near_stack(const Turn *turn, uint32_t address) {
    enum { REACH = 128 };
    return ((address + REACH - turn->cpu->registers[SP]) & MEGADRIVE_ADDRESS_MASK) < 2 * REACH;
}

/* NULL outside RAM. */
static RamByte *ram_byte(Turn *turn, uint32_t address) {
    address &= MEGADRIVE_ADDRESS_MASK;
    if (address < MEGADRIVE_RAM_MIRRORS)
        return NULL;
    for (int i = 0; i < turn->ram_used; i++)
        if (turn->ram[i].address == address)
            return &turn->ram[i];
    if (turn->ram_used == RAM_BYTES) {
        turn->works = true;
        return NULL;
    }
    turn->ram[turn->ram_used] = (RamByte){.address = address};
    return &turn->ram[turn->ram_used++];
}

static Value load_byte(Turn *turn, uint32_t address) {
    RamByte *byte = ram_byte(turn, address);
    if (byte && byte->is_written)
        return byte->value;
    if (byte)
        byte->is_inherited = true;
    address &= MEGADRIVE_ADDRESS_MASK;
    if (address < MEGADRIVE_ROM_END || address >= MEGADRIVE_RAM_MIRRORS) {
        turn->reads_memory = true;
        return (Value){.bits = turn->cpu->word(address) >> (address % 2 ? 0 : 8) & 0xFF};
    }
    turn->reads_device = true;
    uint32_t port = address >= VDP_PORTS ? address & VDP_PORT_MASK : VDP_DATA_PORT, blank = 0;
    if (port == VDP_CONTROL_PORT && address % 2)
        blank = VDP_STATUS_VBLANK | VDP_STATUS_VBLANK_PENDING | VDP_STATUS_ODD_FIELD;
    else if (port == VDP_COUNTER_PORT && address % 2 == 0)
        blank = 0xFF;
    return (Value){0xFF, blank, 0xFF & ~blank};
}

static Value load(Turn *turn, uint32_t address, int size) {
    Value value = {0};
    for (int i = 0; i < size; i++) {
        Value byte = load_byte(turn, address + i);
        value = (Value){value.bits << 8 | byte.bits, value.blank << 8 | byte.blank,
                        value.device << 8 | byte.device};
    }
    return value;
}

static void write_memory(Turn *turn, uint32_t address, Value value, int size) {
    /* A poll may use its stack, and keep what it read of the beam in any variable. */
    turn->works |= !is_near_stack(turn, address) && !value.blank;
    for (int i = 0; i < size; i++) {
        int shift = (size - 1 - i) * 8;
        RamByte *byte = ram_byte(turn, address + i);
        /* One that was read first is carried from turn to turn, as a counter is. */
        turn->works |= !byte || byte->is_inherited;
        if (!byte)
            return;
        byte->value = masked((Value){value.bits >> shift, value.blank >> shift, value.device >> shift}, 0xFF);
        byte->is_written = true;
    }
}

static uint32_t step(Turn *turn, int number, int bytes) {
    put(turn, number, (Value){.bits = get(turn, number).bits + bytes});
    return turn->registers[number].bits;
}

void gf_turn_push(Turn *turn, Value value, int size) {
    write_memory(turn, step(turn, SP, size == 4 ? -4 : -2), value, size);
}

Value gf_turn_pop(Turn *turn) {
    return load(turn, step(turn, SP, 4) - 4, 4);
}

/* The modes that step an address register make a loop work, and so do any that are left out here. */
uint32_t gf_turn_address(Turn *turn, uint16_t opcode) {
    int mode = opcode >> 3 & 7, number = opcode & 7;
    uint32_t here = turn->pc;
    if (mode == MODE_INDIRECT)
        return get(turn, A0 + number).bits;
    if (mode == MODE_DISPLACED)
        return get(turn, A0 + number).bits + (int16_t)gf_turn_fetch(turn);
    if (mode == MODE_INDEXED) {
        uint16_t extension = gf_turn_fetch(turn);
        uint32_t index = get(turn, extension >> 12).bits;
        return get(turn, A0 + number).bits + (int8_t)extension +
               (extension & 0x800 ? (int32_t)index : (int16_t)index);
    }
    if (mode == MODE_OTHER && number == OTHER_SHORT)
        return (int16_t)gf_turn_fetch(turn);
    if (mode == MODE_OTHER && number == OTHER_LONG)
        return fetch_long(turn);
    if (mode == MODE_OTHER && number == OTHER_RELATIVE)
        return here + (int16_t)gf_turn_fetch(turn);
    turn->works = true;
    return 0;
}

static Value immediate(Turn *turn, int size) {
    return (Value){.bits = size == 4 ? fetch_long(turn) : gf_turn_fetch(turn) & size_mask(size)};
}

static Value operand(Turn *turn, uint16_t opcode, int size) {
    int mode = opcode >> 3 & 7;
    if (mode <= MODE_ADDRESS)
        return masked(get(turn, opcode & 15), size_mask(size));
    if (mode == MODE_OTHER && (opcode & 7) == OTHER_IMMEDIATE)
        return immediate(turn, size);
    return load(turn, gf_turn_address(turn, opcode), size);
}

/* Writes to the instruction's operand, which must be a data register. */
static void store(Turn *turn, uint16_t opcode, Value value) {
    turn->works |= (opcode >> 3 & 7) != MODE_DATA;
    put(turn, opcode & 7, value);
}

Value gf_turn_condition(const Turn *turn, uint16_t opcode) {
    int code = opcode >> 8 & 15;
    if (code == IF_CARRY_CLEAR || code == IF_CARRY_SET)
        return turn->carry;
    if (code == IF_OVERFLOW_CLEAR || code == IF_OVERFLOW_SET)
        return turn->overflow;
    return code == IF_PLUS || code == IF_MINUS ? turn->negative : turn->zero;
}

/* `place` has a mode and a register, as the low bits of an opcode do. */
static void move_to(Turn *turn, uint16_t place, Value value, int size) {
    int mode = place >> 3 & 7, number = place & 7;
    if (mode == MODE_ADDRESS) {
        value.bits = size == 2 ? (uint32_t)(int16_t)value.bits : value.bits;
        put(turn, A0 + number, value);
        return;
    }
    set_flags(turn, value, size);
    if (mode == MODE_DATA)
        put(turn, number, value);
    else if (mode == MODE_PUSH && A0 + number == SP)
        gf_turn_push(turn, value, size);
    else
        write_memory(turn, gf_turn_address(turn, place), value, size);
}

static void move(Turn *turn, uint16_t opcode) {
    static const int sizes[] = {0, 1, 4, 2};
    int size = sizes[opcode >> 12];
    move_to(turn, (opcode >> 3 & 0x38) | (opcode >> 9 & 7), operand(turn, opcode, size), size);
}

static void test_bit(Turn *turn, uint16_t opcode, uint32_t bit) {
    int size = (opcode >> 3 & 7) == MODE_DATA ? 4 : 1;
    turn->zero = masked(operand(turn, opcode, size), 1U << bit % (size * 8));
}

static uint32_t shifted(uint32_t bits, bool left, int count) {
    return left ? bits << count : bits >> count;
}

/* Rotations pass for shifts: no poll needs the bits that come round. */
static void shift(Turn *turn, uint16_t opcode, int size) {
    bool left = opcode & 0x100;
    int count = opcode >> 9 & 7;
    if (opcode & 0x20)
        count = (int)(get(turn, count).bits % 32);
    else if (count == 0)
        count = 8;
    Value old = masked(get(turn, opcode & 7), size_mask(size));
    Value value = {shifted(old.bits, left, count), shifted(old.blank, left, count),
                   shifted(old.device, left, count)};
    put(turn, opcode & 7, set_flags(turn, value, size));
    turn->carry = masked(old, 1U << ((left ? size * 8 - count : count - 1) & 31));
}

/* The line of instructions with an immediate source, and BTST. */
static void with_immediate(Turn *turn, uint16_t opcode, int size) {
    enum { ANDI = 0x02, BTST = 0x08, CMPI = 0x0C, BTST_BY_REGISTER = 0x0100 };
    if ((opcode & 0xF1C0) == BTST_BY_REGISTER) {
        test_bit(turn, opcode, get(turn, opcode >> 9 & 7).bits);
    } else if ((opcode & 0xFFC0) == BTST << 8) {
        test_bit(turn, opcode, gf_turn_fetch(turn));
    } else if (opcode & BTST_BY_REGISTER || opcode >> 8 == BTST || size > 4) {
        turn->works = true;
    } else {
        Value data = immediate(turn, size), old = operand(turn, opcode, size);
        Value result = set_flags(turn, opcode >> 8 == ANDI ? both(old, data) : mixed(old, data), size);
        if (opcode >> 8 != CMPI)
            store(turn, opcode, result);
    }
}

/* GCC tests the low bits of a word by moving it into the condition codes. */
static void move_to_flags(Turn *turn, Value value) {
    turn->carry = masked(value, 1 << 0);
    turn->overflow = masked(value, 1 << 1);
    turn->zero = masked(value, 1 << 2);
    turn->negative = masked(value, 1 << 3);
}

static void link_frame(Turn *turn, int number) {
    gf_turn_push(turn, get(turn, number), 4);
    put(turn, number, get(turn, SP));
    step(turn, SP, (int16_t)gf_turn_fetch(turn));
}

static void unlink_frame(Turn *turn, int number) {
    put(turn, SP, get(turn, number));
    put(turn, number, gf_turn_pop(turn));
}

/* ADDQ and SUBQ. */
static void add_quick(Turn *turn, uint16_t opcode, int size) {
    int amount = opcode >> 9 & 7 ? opcode >> 9 & 7 : 8;
    if ((opcode & 0x3F) == SP)
        step(turn, SP, opcode & 0x100 ? -amount : amount);
    else
        store(turn, opcode, set_flags(turn, mixed(operand(turn, opcode, size), (Value){0}), size));
}

static void with_one_operand(Turn *turn, uint16_t opcode, int size) {
    enum {
        LEA = 0x41C0,
        TO_FLAGS = 0x44C0,
        PEA = 0x4840,
        EXT = 0x4880,
        LINK = 0x4E50,
        UNLK = 0x4E58,
        NOP = 0x4E71
    };
    enum { CLR = 0x42, NEG = 0x44, NOT = 0x46, TST = 0x4A };
    int group = size <= 4 ? opcode >> 8 : 0;
    if ((opcode & 0xF1C0) == LEA)
        put(turn, A0 + (opcode >> 9 & 7), (Value){.bits = gf_turn_address(turn, opcode)});
    else if ((opcode & 0xFFC0) == TO_FLAGS)
        move_to_flags(turn, operand(turn, opcode, 2));
    else if ((opcode & 0xFFC0) == PEA)
        gf_turn_push(turn, (Value){.bits = gf_turn_address(turn, opcode)}, 4);
    else if ((opcode & 0xFFF8) == LINK)
        link_frame(turn, A0 + (opcode & 7));
    else if ((opcode & 0xFFF8) == UNLK)
        unlink_frame(turn, A0 + (opcode & 7));
    else if ((opcode & 0xFFB8) == EXT)
        store(turn, opcode, set_flags(turn, operand(turn, opcode, 4), size / 2));
    else if (group == TST)
        set_flags(turn, operand(turn, opcode, size), size);
    else if (group == CLR)
        move_to(turn, opcode, (Value){0}, size);
    else if (group == NEG || group == NOT) {
        Value value = operand(turn, opcode, size);
        value.bits = UINT32_MAX;
        store(turn, opcode, set_flags(turn, value, size));
    } else if (opcode != NOP)
        turn->works = true;
}

/* OR, SUB, CMP, EOR, AND and ADD. */
static void with_register(Turn *turn, uint16_t opcode, int size) {
    enum { COMPARE_OR_EOR = 0xB, AND = 0xC, INTO_OPERAND = 0x100 };
    int line = opcode >> 12, number = opcode >> 9 & 7;
    if (size > 4) {
        turn->works |= line != COMPARE_OR_EOR;
        set_flags(turn, mixed(operand(turn, opcode, opcode & INTO_OPERAND ? 4 : 2), get(turn, A0 + number)),
                  4);
        return;
    }
    Value source = operand(turn, opcode, size), old = get(turn, number);
    Value result = set_flags(turn, line == AND ? both(source, old) : mixed(source, old), size);
    if (opcode & INTO_OPERAND) {
        turn->works |= line != COMPARE_OR_EOR;
        store(turn, opcode, result);
    } else if (line != COMPARE_OR_EOR) {
        put(turn, number, result);
    }
}

/* Most instructions have their size in bits 6 and 7, where 3 means another. */
void gf_turn_compute(Turn *turn, uint16_t opcode) {
    int line = opcode >> 12, size = 1 << (opcode >> 6 & 3);
    if (line == 0x0)
        with_immediate(turn, opcode, size);
    else if (line <= 0x3)
        move(turn, opcode);
    else if (line == 0x4)
        with_one_operand(turn, opcode, size);
    else if (line == 0x5 && size > 4) /* Scc */
        store(turn, opcode, mixed(gf_turn_condition(turn, opcode), (Value){0}));
    else if (line == 0x5)
        add_quick(turn, opcode, size);
    else if (line == 0x7) /* MOVEQ */
        put(turn, opcode >> 9 & 7, set_flags(turn, (Value){.bits = (int8_t)opcode}, 4));
    else if (line == 0xE && size <= 4)
        shift(turn, opcode, size);
    else if (line != 0xA && line < 0xE)
        with_register(turn, opcode, size);
    else
        turn->works = true;
}
