#include "emulator/mgba/registers.h"

#include <string.h>

#include "emulator/mgba/turns.h"

enum { FIRST_FIQ_REGISTER = 8, NO_BANK = -1 };

GfRegisters gf_mgba_registers(void) {
    const MgbaCpu *cpu = gf_mgba.cpu;
    GfRegisters registers = {0};
    memcpy(registers.values, cpu->registers, sizeof cpu->registers);
    registers.values[ARM_PC] = gf_mgba_next_instruction(cpu);
    registers.values[ARM_CPSR] = cpu->cpsr;
    return registers;
}

static int bank_of(uint32_t mode) {
    switch (mode) {
    case ARM_MODE_USER:
    case ARM_MODE_SYSTEM:
        return MGBA_USER_BANK;
    case ARM_MODE_FIQ:
        return MGBA_FIQ_BANK;
    case ARM_MODE_IRQ:
        return MGBA_IRQ_BANK;
    case ARM_MODE_SUPERVISOR:
        return MGBA_SUPERVISOR_BANK;
    case ARM_MODE_ABORT:
        return MGBA_ABORT_BANK;
    case ARM_MODE_UNDEFINED:
        return MGBA_UNDEFINED_BANK;
    default:
        return NO_BANK;
    }
}

/* Puts away the old mode's own registers. The caller fills in the new mode's. */
static void switch_mode(MgbaCpu *cpu, uint32_t mode) {
    /* The core gives a mode that does not exist the user's registers. */
    int old = bank_of(cpu->mode) == NO_BANK ? MGBA_USER_BANK : bank_of(cpu->mode), new = bank_of(mode);
    cpu->mode = mode;
    if (old == new)
        return;
    if (old == MGBA_FIQ_BANK || new == MGBA_FIQ_BANK)
        memcpy(cpu->banks[old == MGBA_FIQ_BANK].r8_to_r12, cpu->registers + FIRST_FIQ_REGISTER,
               sizeof cpu->banks->r8_to_r12);
    cpu->banks[old].sp = cpu->registers[ARM_SP];
    cpu->banks[old].lr = cpu->registers[ARM_LR];
    cpu->banked_spsrs[old] = cpu->spsr;
    cpu->spsr = cpu->banked_spsrs[new];
}

static void refill_pipeline(MgbaCpu *cpu, uint32_t pc) {
    cpu->thumb = (cpu->cpsr & ARM_CPSR_THUMB) != 0;
    uint32_t size = gf_mgba_instruction_size(cpu);
    pc &= -size;
    gf_mgba_next[0].branch(cpu, pc);
    cpu->prefetch[0] = gf_arm_opcode(gf_mgba_code(cpu), pc, cpu->thumb);
    cpu->prefetch[1] = gf_arm_opcode(gf_mgba_code(cpu), pc + size, cpu->thumb);
    cpu->registers[ARM_PC] = pc + size;
}

static bool load_all_but_pc(MgbaCpu *cpu, const GfRegisters *registers, GfError *error) {
    uint32_t cpsr = registers->values[ARM_CPSR], mode = cpsr & ARM_CPSR_MODE;
    if (bank_of(mode) == NO_BANK)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "cpsr cannot be 0x%08X: the CPU has no mode 0x%02X", cpsr,
                          mode);
    switch_mode(cpu, mode);
    memcpy(cpu->registers, registers->values, ARM_PC * sizeof *cpu->registers);
    cpu->cpsr = cpsr;
    return true;
}

bool gf_mgba_load_registers(const GfRegisters *registers, GfError *error) {
    if (!load_all_but_pc(gf_mgba.cpu, registers, error))
        return false;
    refill_pipeline(gf_mgba.cpu, registers->values[ARM_PC]);
    return true;
}

static void jump(MgbaCpu *cpu, uint32_t to) {
    GfEvent event = {.kind = GF_EVENT_JUMP, .from = gf_mgba_event_address(gf_mgba_next_instruction(cpu))};
    refill_pipeline(cpu, to);
    if (!gf_mgba_traces_cpu())
        return;
    gf_mgba_catch_up_for_notice();
    event.time = gf_mgba_now();
    event.to = gf_mgba_next_instruction(cpu);
    event.sp = cpu->registers[ARM_SP];
    gf_mgba_emit(GF_TRACE_FLOW, event);
    gf_mgba_begin_block_here();
}

bool gf_mgba_set_registers(const GfRegisters *registers, GfError *error) {
    MgbaCpu *cpu = gf_mgba.cpu;
    uint32_t changed_status = cpu->cpsr ^ registers->values[ARM_CPSR], pc = registers->values[ARM_PC];
    if (!load_all_but_pc(cpu, registers, error))
        return false;
    /* A refill would empty the prefetch buffer, which changes what the next instructions cost. */
    if (pc != gf_mgba_next_instruction(cpu) || changed_status & ARM_CPSR_THUMB)
        jump(cpu, pc);
    if (changed_status & ARM_CPSR_NO_IRQ)
        gf_mgba_next[0].status_changed(cpu);
    return true;
}
