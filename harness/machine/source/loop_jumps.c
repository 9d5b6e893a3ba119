#include "machine/source/loop_jumps.h"

#include "cpu/arm/arm.h"
#include "machine/state.h"

/* The bytes of a function's code, with room for a decoder on each side. Those that cannot be read are 0. */
static uint8_t *read_code(GfMachine *machine, uint32_t start, uint32_t size) {
    uint8_t *bytes = gf_alloc(GF_DECODED_BEFORE + size + GF_DECODED_BYTES, 1);
    GfError ignored;
    gf_bytes(machine, start - GF_DECODED_BEFORE, bytes, GF_DECODED_BEFORE, &ignored);
    gf_bytes(machine, start, bytes + GF_DECODED_BEFORE, size, &ignored);
    return bytes;
}

GfLoopJump *gf_find_loop_jumps(GfMachine *machine, GfEntry entry, const GfRegisters *registers) {
    const GfCpu *cpu = gf_main_cpu(machine->rom->console);
    const GfSymbol *holder = gf_symbols_function_at(machine->symbols, entry.address);
    /* An address in the middle of a function, as a test may give, is hit each time that it is reached. */
    if (!holder || (entry.kind != GF_ENTRY_INLINED && holder->address != entry.address))
        return NULL;
    uint32_t bank = cpu->is_banked ? entry.address >> GF_BANK_SHIFT << GF_BANK_SHIFT : 0;
    uint32_t thumb = cpu == &gf_cpu_arm && registers->values[ARM_CPSR] & ARM_CPSR_THUMB ? ARM_THUMB_BIT : 0;
    GF_AUTO uint8_t *code = read_code(machine, holder->address - bank, holder->code_size);
    GfLoopJump *jumps = NULL;
    for (uint32_t offset = 0; offset < holder->code_size; offset += cpu == &gf_cpu_z80 ? 1 : 2) {
        uint32_t address = holder->address + offset;
        GfInstruction jump = cpu->decode(code + GF_DECODED_BEFORE + offset, (address - bank) | thumb);
        if (jump.flow != GF_JUMPS || !jump.has_target ||
            (jump.target & cpu->address_mask) != entry.address - bank)
            continue;
        if (entry.kind == GF_ENTRY_INLINED &&
            !gf_inlined_call_holds(machine->symbols, entry.inlined_call, address))
            continue;
        arrput(jumps, ((GfLoopJump){address, jump.is_conditional ? address + jump.size : address}));
    }
    return jumps;
}
