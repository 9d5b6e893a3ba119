#include "emulator/mgba/direct.h"

#include "base/memory.h"

enum { TRIAL_OFFSET = 0x20, TRIAL_BYTES = 0x40, TRIAL_REGISTERS = 0x4093 };

typedef enum { LOAD, STORE, LOAD_BLOCK, STORE_BLOCK } TrialKind;

typedef struct {
    TrialKind kind;
    uint32_t address;
    int form; /* a single access's size is 1 << form; a block's direction is `form` */
} Trial;

/* All that an access may change. */
typedef struct {
    uint32_t result;
    int cycles;
    uint32_t registers[ARM_GENERAL_REGISTERS], last_prefetched;
    uint8_t memory[TRIAL_BYTES];
} Outcome;

uint32_t gf_mgba_charge_with_prefetch(MgbaCpu *cpu, uint32_t result, int *cycles, int32_t wait) {
    *cycles += gf_mgba_next[0].stall(cpu, wait);
    return result;
}

static uint8_t *bytes_at(uint32_t address) {
    ArmCode memory = gf_mgba_memory_at(&gf_mgba, address);
    return (uint8_t *)memory.bytes + (address & memory.mask);
}

static uint32_t access_directly(MgbaCpu *cpu, Trial trial, int *cycles) {
    MgbaDirectBlock block = gf_mgba_direct_block(trial.address, TRIAL_REGISTERS, trial.form);
    switch (trial.kind) {
    case LOAD:
        return gf_mgba_direct_load(cpu, bytes_at(trial.address), trial.address, 1U << trial.form, cycles);
    case STORE:
        gf_mgba_direct_store(cpu, bytes_at(trial.address), trial.address, 1U << trial.form, UINT32_MAX,
                             cycles);
        return 0;
    case LOAD_BLOCK:
        return gf_mgba_direct_load_block(cpu, bytes_at(block.start), block, TRIAL_REGISTERS, cycles);
    default:
        return gf_mgba_direct_store_block(cpu, bytes_at(block.start), block, TRIAL_REGISTERS, cycles);
    }
}

static uint32_t access_by_core(MgbaCpu *cpu, Trial trial, int *cycles) {
    const MgbaBus *bus = gf_mgba_core_bus();
    const MgbaLoad loads[] = {bus->load8, bus->load16, bus->load32};
    if (trial.kind == LOAD)
        return loads[trial.form](cpu, trial.address, cycles);
    if (trial.kind == LOAD_BLOCK)
        return bus->load_multiple(cpu, trial.address, TRIAL_REGISTERS, trial.form, cycles);
    if (trial.kind == STORE_BLOCK)
        return bus->store_multiple(cpu, trial.address, TRIAL_REGISTERS, trial.form, cycles);
    if (trial.form == 0)
        bus->store8(cpu, trial.address, -1, cycles);
    else if (trial.form == 1)
        bus->store16(cpu, trial.address, -1, cycles);
    else
        bus->store32(cpu, trial.address, -1, cycles);
    return 0;
}

/* It leaves memory as it was, but not the CPU. */
static Outcome try_access(Trial trial, uint32_t (*access)(MgbaCpu *cpu, Trial trial, int *cycles)) {
    MgbaCpu *cpu = gf_mgba.cpu;
    uint8_t *memory = bytes_at(trial.address - TRIAL_OFFSET), old[TRIAL_BYTES];
    bool is_ram = trial.address < GBA_ROM;
    memcpy(old, memory, sizeof old);
    for (uint32_t i = 0; is_ram && i < TRIAL_BYTES; i++)
        memory[i] = (uint8_t)(0x80 + i);
    for (uint32_t i = 0; i < ARM_PC; i++)
        cpu->registers[i] = 0x01020304 * i;
    gf_mgba.wait_states->last_prefetched = 0;

    Outcome outcome = {0};
    outcome.result = access(cpu, trial, &outcome.cycles);
    memcpy(outcome.registers, cpu->registers, sizeof outcome.registers);
    outcome.last_prefetched = gf_mgba.wait_states->last_prefetched;
    memcpy(outcome.memory, memory, sizeof outcome.memory);
    if (is_ram)
        memcpy(memory, old, sizeof old);
    return outcome;
}

static bool agree_at(uint32_t address) {
    bool agree = true;
    for (TrialKind kind = LOAD; kind <= STORE_BLOCK; kind++) {
        if (address >= GBA_ROM && (kind == STORE || kind == STORE_BLOCK))
            continue;
        for (int form = 0; form < (kind < LOAD_BLOCK ? 3 : 4); form++) {
            Trial trial = {kind, address, form};
            Outcome direct = try_access(trial, access_directly), core = try_access(trial, access_by_core);
            agree &= memcmp(&direct, &core, sizeof core) == 0;
        }
    }
    return agree;
}

static bool agree_everywhere(void) {
    bool agree = agree_at(GBA_EWRAM + TRIAL_OFFSET) && agree_at(GBA_IWRAM + TRIAL_OFFSET);
    for (uint32_t rom = GBA_ROM; rom < GBA_EEPROM && !gf_mgba_is_multiboot(&gf_mgba); rom += GBA_ROM_SIZE)
        agree &= agree_at(rom + TRIAL_OFFSET);
    return agree;
}

bool gf_mgba_prove_direct_accesses(void) {
    MgbaWaitStates *states = gf_mgba.wait_states, old_states = *states;
    MgbaCpu old_cpu = *gf_mgba.cpu;
    /* At power-on, EWRAM's first and later accesses cost the same, which could hide a mix-up. */
    states->nonsequential16[GBA_EWRAM / GBA_AREA_SIZE] = 3;
    states->nonsequential32[GBA_EWRAM / GBA_AREA_SIZE] = 7;
    bool agree = true;
    for (int setting = 0; setting < 4; setting++) {
        states->prefetches = setting & 1;
        states->code_area = (setting & 2 ? GBA_ROM : GBA_IWRAM) / GBA_AREA_SIZE;
        agree &= agree_everywhere();
    }
    *states = old_states;
    *gf_mgba.cpu = old_cpu;
    return agree;
}
