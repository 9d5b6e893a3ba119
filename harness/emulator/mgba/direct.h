/* Aligned accesses to RAM and ROM, done here in place of the core. They give the same values and cost the
   same cycles, but take less time than the core's own, which pays for the checks in front of them. `bytes` is
   the host's memory at the address. */
#pragma once

#include <string.h>

#include "emulator/mgba/hooks.h"

/* At power-on: whether they agree with the core's own accesses. */
bool gf_mgba_prove_direct_accesses(void);

/* While the CPU waits for RAM, the cartridge's prefetch buffer fills, which the core accounts for. */
static inline bool gf_mgba_prefetches_during(uint32_t address) {
    const MgbaWaitStates *states = gf_mgba.wait_states;
    return states->prefetches && states->code_area >= GBA_ROM / GBA_AREA_SIZE && address < GBA_ROM;
}

/* Gives `result` back, so that a caller can end in a jump to it. */
uint32_t gf_mgba_charge_with_prefetch(MgbaCpu *cpu, uint32_t result, int *cycles, int32_t wait);

static inline uint32_t gf_mgba_charge(MgbaCpu *cpu, uint32_t address, int32_t wait, int *cycles,
                                      uint32_t result) {
    if (!cycles)
        return result;
    if (gf_mgba_prefetches_during(address))
        return gf_mgba_charge_with_prefetch(cpu, result, cycles, wait);
    *cycles += wait;
    return result;
}

static inline int32_t gf_mgba_first_wait(uint32_t address, uint32_t size) {
    const MgbaWaitStates *states = gf_mgba.wait_states;
    return (size == 4 ? states->nonsequential32 : states->nonsequential16)[address / GBA_AREA_SIZE];
}

static inline uint32_t gf_mgba_direct_load(MgbaCpu *cpu, const uint8_t *bytes, uint32_t address,
                                           uint32_t size, int *cycles) {
    uint32_t value = 0;
    memcpy(&value, bytes, size);
    return gf_mgba_charge(cpu, address, gf_mgba_first_wait(address, size) + 2, cycles, value);
}

static inline void gf_mgba_direct_store(MgbaCpu *cpu, uint8_t *bytes, uint32_t address, uint32_t size,
                                        uint32_t value, int *cycles) {
    memcpy(bytes, &value, size);
    gf_mgba_charge(cpu, address, gf_mgba_first_wait(address, size) + 1, cycles, 0);
}

/* An LDM or STM of at least one register, whose words lie side by side in the host's memory. */
typedef struct {
    uint32_t start, size;
    uint32_t new_base;
} MgbaDirectBlock;

static inline MgbaDirectBlock gf_mgba_direct_block(uint32_t base, int registers, int direction) {
    uint32_t size = gf_mgba_block_size(registers);
    return (MgbaDirectBlock){gf_mgba_block_start(base, size, direction), size,
                             direction & MGBA_BLOCK_DOWN ? base - size : base + size};
}

static inline int32_t gf_mgba_block_wait(MgbaDirectBlock block) {
    int32_t sequential = (int32_t)gf_mgba.wait_states->sequential32[block.start / GBA_AREA_SIZE];
    return sequential - gf_mgba_first_wait(block.start, 4) + (int32_t)(block.size / 4) * (sequential + 1);
}

static inline uint32_t gf_mgba_direct_load_block(MgbaCpu *cpu, const uint8_t *bytes, MgbaDirectBlock block,
                                                 int registers, int *cycles) {
    for (; registers; registers &= registers - 1, bytes += 4)
        memcpy(&cpu->registers[__builtin_ctz((unsigned)registers)], bytes, 4);
    return gf_mgba_charge(cpu, block.start, gf_mgba_block_wait(block) + 1, cycles, block.new_base);
}

/* The program counter must not be among the registers. */
static inline uint32_t gf_mgba_direct_store_block(MgbaCpu *cpu, uint8_t *bytes, MgbaDirectBlock block,
                                                  int registers, int *cycles) {
    for (; registers; registers &= registers - 1, bytes += 4)
        memcpy(bytes, &cpu->registers[__builtin_ctz((unsigned)registers)], 4);
    return gf_mgba_charge(cpu, block.start, gf_mgba_block_wait(block), cycles, block.new_base);
}
