#include "cpu/arm/polling.h"

#include "cpu/arm/arm.h"

/* Bytes before a loop in which its constants may have been loaded. Branches there are ignored. */
enum { LOOK_BACK = 512 };
enum { CALL_CLOBBERS = 0x500F, EVERY_REGISTER = 0xFFFF };

typedef struct {
    GfCode code;
    uint32_t values[ARM_GENERAL_REGISTERS];
    unsigned known, read_first, written; /* bits of registers */
    bool is_poll;                        /* so far */
    ArmPolled polled;
} Walk;

/* A register's contents, if they are known. */
typedef struct {
    bool is_known;
    uint32_t bits;
} Value;

static Value get(Walk *walk, uint32_t number) {
    walk->read_first |= 1U << number & ~walk->written;
    return (Value){walk->known >> number & 1, walk->values[number]};
}

static void set(Walk *walk, uint32_t number, Value value) {
    walk->written |= 1U << number;
    walk->known = (walk->known & ~(1U << number)) | (unsigned)value.is_known << number;
    walk->values[number] = value.bits;
}

static Value plus(Value value, uint32_t added) {
    return (Value){value.is_known, value.bits + added};
}

/* For an instruction that no poll has. */
static void clobber(Walk *walk, unsigned registers) {
    walk->is_poll = false;
    walk->known &= ~registers;
}

static Value literal(const Walk *walk, uint32_t address) {
    uint32_t offset = address - walk->code.address;
    if (offset >= walk->code.size || walk->code.size - offset < 4)
        return (Value){0};
    return (Value){true, gf_le32(walk->code.bytes + offset)};
}

static void transfer(Walk *walk, bool loads, uint32_t number, Value address) {
    if (loads)
        set(walk, number, (Value){0});
    if (loads && address.is_known && walk->polled.count < ARM_MOST_POLLED)
        walk->polled.addresses[walk->polled.count++] = address.bits;
    else
        walk->is_poll = false;
}

static void take_thumb_arithmetic(Walk *walk, uint32_t opcode) {
    enum { MOVE, COMPARE, ADD };
    uint32_t low = opcode & 7, middle = opcode >> 3 & 7, amount = opcode >> 6 & 31;
    if (opcode >= 0x2000) { /* with a byte */
        uint32_t number = opcode >> 8 & 7, byte = opcode & 0xFF, operation = opcode >> 11 & 3;
        Value value = operation == MOVE ? (Value){true, 0} : get(walk, number);
        if (operation != COMPARE)
            set(walk, number, plus(value, operation <= ADD ? byte : -byte));
        return;
    }
    Value source = get(walk, middle);
    if (opcode < 0x1800) { /* only LSL makes addresses */
        set(walk, low, (Value){source.is_known && opcode < 0x0800, source.bits << amount});
        return;
    }
    Value other = opcode & 0x0400 ? (Value){true, amount & 7} : get(walk, amount & 7);
    source.is_known &= other.is_known;
    set(walk, low, plus(source, opcode & 0x0200 ? -other.bits : other.bits));
}

static void take_thumb_registers(Walk *walk, uint32_t opcode) {
    enum { TST = 8, NEG, CMP, CMN, MVN = 15, HIGH_CMP = 17, HIGH_MOV, HIGH_BX };
    bool is_high = opcode & 0x0400;
    uint32_t operation = is_high ? 16 + (opcode >> 8 & 3) : opcode >> 6 & 15;
    uint32_t number = (opcode & 7) | (is_high ? opcode >> 4 & 8 : 0);
    Value source = get(walk, opcode >> 3 & (is_high ? 15 : 7));
    if (operation != NEG && operation != MVN && operation != HIGH_MOV)
        get(walk, number);
    if (operation == HIGH_BX)
        clobber(walk, 0);
    else if (operation != TST && operation != CMP && operation != CMN && operation != HIGH_CMP)
        set(walk, number, operation == HIGH_MOV ? source : (Value){0});
}

static void take_thumb(Walk *walk, uint32_t opcode, uint32_t address) {
    uint32_t low = opcode & 7, base = opcode >> 3 & 7, high = opcode >> 8 & 7;
    bool loads = opcode & 0x0800;
    if (opcode < 0x4000) {
        take_thumb_arithmetic(walk, opcode);
    } else if (opcode < 0x4800) {
        take_thumb_registers(walk, opcode);
    } else if (opcode < 0x5000) { /* LDR of a constant */
        set(walk, high, literal(walk, ((address + 4) & ~3U) + (opcode & 0xFF) * 4));
    } else if (opcode < 0x6000) { /* at the sum of two registers */
        Value sum = get(walk, base), offset = get(walk, opcode >> 6 & 7);
        sum.is_known &= offset.is_known;
        transfer(walk, opcode >= 0x5600, low, plus(sum, offset.bits));
    } else if (opcode < 0x9000) { /* at an offset, in words, bytes or halfwords */
        static const uint32_t sizes[] = {4, 1, 2};
        transfer(walk, loads, low, plus(get(walk, base), (opcode >> 6 & 31) * sizes[(opcode >> 12) - 6]));
    } else if (opcode < 0xB000) { /* on the stack, or an address there */
        clobber(walk, loads || opcode >= 0xA000 ? 1U << high : 0);
    } else if (opcode < 0xD000) { /* several registers */
        clobber(walk, loads ? opcode & 0xFF : 0);
    } else if (opcode >= 0xF000) { /* BL */
        clobber(walk, CALL_CLOBBERS);
    }
}

static void take_arm_arithmetic(Walk *walk, uint32_t opcode) {
    enum { SUB = 2, ADD = 4, FIRST_TEST = 8, ORR = 12, MOV, MVN = 15 };
    uint32_t operation = opcode >> 21 & 15, turn = (opcode >> 8 & 15) * 2, byte = opcode & 0xFF;
    Value second = {true, byte >> turn | byte << (32 - turn) % 32};
    if (!(opcode & 1 << 25)) {
        second = get(walk, opcode & 15);
        second.is_known &= (opcode & 0xFF0) == 0; /* not shifted */
    }
    Value first = operation == MOV || operation == MVN ? (Value){true, 0} : get(walk, opcode >> 16 & 15);
    if (operation >= FIRST_TEST && operation < ORR)
        return;
    Value result = {0};
    if (operation == MOV || operation == ORR)
        result = (Value){true, first.bits | second.bits};
    else if (operation == ADD || operation == SUB)
        result = (Value){true, operation == ADD ? first.bits + second.bits : first.bits - second.bits};
    result.is_known &= first.is_known && second.is_known;
    set(walk, opcode >> 12 & 15, result);
}

static void take_arm(Walk *walk, uint32_t opcode, uint32_t address) {
    enum { LOADS = 1 << 20, ADDS = 1 << 23 };
    uint32_t number = opcode >> 12 & 15, base = opcode >> 16 & 15;
    bool moves_word = (opcode & 0x0F200000) == 0x05000000,
         moves_halfword = (opcode & 0x0F600090) == 0x01400090;
    if (moves_word || moves_halfword) {
        uint32_t offset = moves_word ? opcode & 0xFFF : (opcode >> 4 & 0xF0) | (opcode & 15);
        offset = opcode & ADDS ? offset : -offset;
        if (base == ARM_PC && opcode & LOADS)
            set(walk, number, literal(walk, address + 8 + offset));
        else
            transfer(walk, opcode & LOADS, number, plus(get(walk, base), offset));
    } else if ((opcode & 0x0C000000) == 0 && (opcode & 0x02000090) != 0x90) {
        take_arm_arithmetic(walk, opcode);
    } else if ((opcode & 0x0F000000) == 0x0B000000) { /* BL */
        clobber(walk, CALL_CLOBBERS);
    } else if ((opcode & 0x0E000000) == 0x08000000) { /* several registers */
        clobber(walk, opcode & LOADS ? opcode & EVERY_REGISTER : 0);
    } else if ((opcode & 0x0A000000) != 0x0A000000) { /* neither B nor SWI */
        clobber(walk, 1U << base | (opcode & LOADS ? 1U << number : 0));
    }
}

static void take_all(Walk *walk, bool thumb, uint32_t first, uint32_t end) {
    for (uint32_t address = first; address < end; address += gf_arm_instruction_size(thumb)) {
        const uint8_t *bytes = walk->code.bytes + (address - walk->code.address);
        if (thumb)
            take_thumb(walk, gf_le16(bytes), address);
        else
            take_arm(walk, gf_le32(bytes), address);
    }
}

bool gf_arm_read_poll(GfCode code, bool thumb, uint32_t head, uint32_t tail, ArmPolled *polled) {
    if (head < code.address || tail - code.address >= code.size)
        return false;
    Walk walk = {.code = code};
    take_all(&walk, thumb, head - code.address > LOOK_BACK ? head - LOOK_BACK : code.address, head);
    walk.read_first = walk.written = 0;
    walk.is_poll = true;
    walk.polled.count = 0;
    take_all(&walk, thumb, head, tail);
    *polled = walk.polled;
    return walk.is_poll && walk.polled.count > 0 && !(walk.read_first & walk.written);
}
