#include "machine/hang/exits.h"

enum { MOST_INSTRUCTIONS = 20000 };

/* An instruction: an entry of an stb_ds map, by the pointer to it. */
typedef struct GfReached {
    uint32_t key;
    uint32_t successors[2];
    int successor_count;
    bool is_call;
    bool may_come_back; /* it leads to the start, or to code that cannot be followed */
} GfReached;

/* Events give the bank of banked code, and the CPU reads whichever is switched in. */
static uint32_t without_bank(const GfCpu *cpu, uint32_t address) {
    return cpu->is_banked ? address & ((1U << GF_BANK_SHIFT) - 1) : address;
}

/* Gives whether the first byte is there. The rest may lie past the end of the ROM. */
static bool read_code(GfEmulator *emulator, uint32_t address, uint8_t *bytes, size_t count) {
    for (; count > 0; count--)
        if (emulator->ops->read(emulator, address, bytes, count, &(GfError){0}))
            return true;
    return false;
}

static GfInstruction decode(GfMachine *machine, uint32_t pointer) {
    const GfCpu *cpu = gf_main_cpu(machine->rom->console);
    uint32_t address = pointer & ~cpu->code_pointer_flags;
    uint8_t bytes[GF_DECODED_BEFORE + GF_DECODED_BYTES] = {0};
    if (!read_code(machine->emulator, address, bytes + GF_DECODED_BEFORE, GF_DECODED_BYTES))
        return (GfInstruction){.flow = GF_TRAPS};
    read_code(machine->emulator, address - GF_DECODED_BEFORE, bytes, GF_DECODED_BEFORE);
    GfInstruction instruction = cpu->decode(bytes + GF_DECODED_BEFORE, pointer);

    /* What follows a call that never returns may be another function. */
    const GfSymbol *function = gf_symbols_function_at(machine->symbols, address);
    bool may_run_on = instruction.flow == GF_CALLS || instruction.flow == GF_RUNS_ON;
    if (may_run_on && function && function->has_own_size &&
        gf_symbols_function_at(machine->symbols, address + instruction.size) != function)
        instruction.flow = GF_TRAPS;
    return instruction;
}

static void follow(GfMachine *machine, ptrdiff_t index, GfExits *exits) {
    GfReached instruction = exits->reached[index];
    GfInstruction code = {.flow = GF_TRAPS};
    if (index < MOST_INSTRUCTIONS)
        code = decode(machine, instruction.key);
    uint32_t flags = instruction.key & gf_main_cpu(machine->rom->console)->code_pointer_flags;
    if (gf_instruction_may_run_on(&code))
        instruction.successors[instruction.successor_count++] = instruction.key + code.size;
    if (code.flow == GF_JUMPS && code.has_target)
        instruction.successors[instruction.successor_count++] = code.target | flags;
    bool is_unknown = code.flow == GF_TRAPS || (code.flow == GF_JUMPS && !code.has_target);
    instruction.may_come_back = is_unknown || index == 0;
    instruction.is_call = code.flow == GF_CALLS;
    exits->has_condition |= code.is_conditional;
    exits->leads_away |= code.flow == GF_RETURNS;
    exits->reached[index] = instruction;
    for (int i = 0; i < instruction.successor_count; i++)
        if (hmgeti(exits->reached, instruction.successors[i]) < 0)
            hmputs(exits->reached, ((GfReached){.key = instruction.successors[i]}));
}

static bool is_loop(const GfReached *reached) {
    for (ptrdiff_t i = 0; i < hmlen(reached); i++)
        for (int k = 0; k < reached[i].successor_count; k++)
            if (reached[i].successors[k] == reached[0].key)
                return true;
    return false;
}

/* Gives whether it has marked any. */
static bool mark_ways_back(GfReached *reached) {
    bool has_marked = false;
    for (ptrdiff_t i = hmlen(reached) - 1; i >= 0; i--) {
        for (int k = 0; k < reached[i].successor_count && !reached[i].may_come_back; k++) {
            ptrdiff_t successor = hmgeti(reached, reached[i].successors[k]);
            reached[i].may_come_back = reached[successor].may_come_back;
            has_marked |= reached[i].may_come_back;
        }
    }
    return has_marked;
}

static GfExits find_from(GfMachine *machine, uint32_t pointer) {
    GfExits exits = {0};
    hmputs(exits.reached, ((GfReached){.key = pointer}));
    for (ptrdiff_t i = 0; i < hmlen(exits.reached); i++)
        follow(machine, i, &exits);
    if (!is_loop(exits.reached)) {
        gf_exits_free(&exits);
        return exits;
    }
    while (mark_ways_back(exits.reached))
        continue;
    for (ptrdiff_t i = 0; i < hmlen(exits.reached); i++)
        exits.leads_away |= !exits.reached[i].may_come_back;
    exits.is_endless = !exits.has_condition;
    return exits;
}

GfExits gf_exits_find(GfMachine *machine, uint32_t address) {
    const GfCpu *cpu = gf_main_cpu(machine->rom->console);
    address = without_bank(cpu, address);
    GfExits exits = find_from(machine, address);
    /* An event does not say whether code is Thumb, but code that is read as the wrong kind makes no loop. */
    if (!exits.reached && cpu->code_pointer_flags)
        exits = find_from(machine, address | cpu->code_pointer_flags);
    return exits;
}

static uint32_t pointer_to(const GfExits *exits, const GfMachine *machine, uint32_t address) {
    const GfCpu *cpu = gf_main_cpu(machine->rom->console);
    return without_bank(cpu, address) | (exits->reached[0].key & cpu->code_pointer_flags);
}

bool gf_exits_reach(const GfExits *exits, const GfMachine *machine, uint32_t address) {
    GfReached *reached = exits->reached; /* a look-up assigns to the map's pointer */
    return reached && hmgeti(reached, pointer_to(exits, machine, address)) >= 0;
}

bool gf_exits_reach_call(const GfExits *exits, const GfMachine *machine, uint32_t return_to) {
    for (ptrdiff_t i = 0; i < hmlen(exits->reached); i++)
        if (exits->reached[i].is_call &&
            exits->reached[i].successors[0] == pointer_to(exits, machine, return_to))
            return true;
    return false;
}

void gf_exits_free(GfExits *exits) {
    hmfree(exits->reached);
    *exits = (GfExits){0};
}
